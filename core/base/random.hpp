#pragma once

#include "core/base/portable.hpp"

#include <cstdint>

namespace phasor {

/// SplitMix64. Unlike the standard distributions, it gives the same numbers with every library, and a stream costs
/// nothing to start, so each block of a parallel loop can have its own.
class Random {
public:
    explicit Random(std::uint64_t seed, std::uint64_t stream = 0) : state_(mixed(mixed(seed) + stream)) {}

    /// In (0, 1).
    double uniform() { return (static_cast<double>(mixed(state_ += 0x9e3779b97f4a7c15U) >> 12U) + 0.5) * 0x1p-52; }
    double uniform(double low, double high) { return low + (high - low) * uniform(); }

    /// Two independent standard normal numbers.
    Complex<float> normal_pair() {
        const float radius = std::sqrt(-2 * std::log(static_cast<float>(uniform())));
        return unit_phasor<float>(uniform()) * radius;
    }

private:
    static std::uint64_t mixed(std::uint64_t bits) {
        bits = (bits ^ (bits >> 30U)) * 0xbf58476d1ce4e5b9U;
        bits = (bits ^ (bits >> 27U)) * 0x94d049bb133111ebU;
        return bits ^ (bits >> 31U);
    }

    std::uint64_t state_;
};

/// Complex Gaussian noise of unit power.
inline Complex<float> unit_noise(Random& random) {
    return random.normal_pair() * std::sqrt(0.5F);
}

} // namespace phasor
