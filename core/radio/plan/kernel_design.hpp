#pragma once

// One least-squares design gives every kernel. Taps at `nodes` should stand in for a sample at offset t:
//
//     sum_k weight_k(t) exp(-2 pi i node_k x)  =  taper(x) exp(-2 pi i t x)     for |x| <= band.

#include "core/radio/plan/kernel.hpp"

#include <compare>
#include <cstdint>
#include <optional>
#include <vector>

namespace phasor::radio {

enum class KernelKind : std::uint8_t {
    tapered,   ///< taps one apart; the most accurate, where its taper can be divided out
    flat,      ///< taps one apart, and no taper
    chebyshev, ///< taps inside the one interval that holds all samples, and no taper
    lobatto,   ///< the same, with a tap at each end of the interval
    truncating ///< one tap at the interval's lower end
};

struct KernelSpec {
    KernelKind kind = KernelKind::truncating;
    int support = 1;
    double band = 0;
    bool is_exact_at_edge = false; ///< of the band, at some cost inside it

    auto operator<=>(const KernelSpec&) const = default;
};

/// What a kernel must achieve.
struct KernelLimits {
    double error;                   ///< at the worst x, as an RMS over offsets
    double gain = HUGE_VAL;         ///< by which dividing out the taper amplifies rounding errors, at the worst x
    double cancellation = HUGE_VAL; ///< by which summing the polynomials' terms amplifies them

    [[nodiscard]] bool within(const KernelLimits& other) const {
        return error <= other.error && gain <= other.gain && cancellation <= other.cancellation;
    }
};

struct KernelDesign {
    Kernel<double> kernel;
    Taper taper;
    std::vector<double> nodes;
    KernelLimits achieved{};
};

/// Taps one apart alias from a band of 1/2 on.
inline constexpr double widest_regular_band = 0.42;

KernelDesign design_kernel(const KernelSpec& spec);

struct KernelErrors {
    static constexpr int steps = 64;

    KernelLimits achieved;
    std::array<double, steps + 1> squared_by_offset{}; ///< at the worst x, for offsets from -1/2 to 1/2
};

/// Measured once for each kernel.
const KernelErrors& errors_of(const KernelSpec& spec);

/// The widest band that such a kernel serves within the limits, if there is one.
std::optional<double> widest_band(KernelKind kind, int support, const KernelLimits& limits);

} // namespace phasor::radio
