#pragma once

#include "core/base/portable.hpp"
#include "core/device/fft_direction.hpp"
#include "core/device/vectorised.hpp"

#include <array>
#include <utility>
#include <vector>

namespace phasor {

/// Transforms as many lines at once as a vector register has floats, with no shuffle and no reordering. Element i of
/// all the lines is one Complex of two vectors.
class LaneFft {
public:
    /// The length may have no factor but 2, 3 and 5.
    explicit LaneFft(int length);

    /// From the natural order, into that of `bins`.
    void scramble(float* lines, FftDirection direction) const;
    /// From that order, into the natural.
    void unscramble(float* lines, FftDirection direction) const;

    /// Which element of the natural order each place holds.
    [[nodiscard]] const std::vector<int>& bins() const { return bins_; }

private:
    struct Stage {
        int radix;
        int span;
        std::vector<Complex<float>> twiddles; ///< forward, by place and then by leg
    };

    template <bool scrambles>
    static void run(const Stage& stage, float* lines, int first, int count, FftDirection direction);

    std::vector<Stage> stages_;
    std::vector<int> bins_;
};

template <int lanes>
using LaneComplex = Complex<Vector<float, lanes>>;

/// Lane i takes element `source(i)` of `a` and `b` together.
template <int lanes, auto source, int... lane>
Vector<float, lanes> shuffled(Vector<float, lanes> a, Vector<float, lanes> b,
                              std::integer_sequence<int, lane...> /*unused*/) {
    return __builtin_shufflevector(a, b, source(lane)...);
}

/// The even elements of two vectors, and their odd ones.
template <int lanes>
LaneComplex<lanes> unzipped(Vector<float, lanes> a, Vector<float, lanes> b) {
    constexpr std::make_integer_sequence<int, lanes> all;
    return {shuffled<lanes, [](int lane) { return 2 * lane; }>(a, b, all),
            shuffled<lanes, [](int lane) { return 2 * lane + 1; }>(a, b, all)};
}

/// The inverse of `unzipped`.
template <int lanes>
LaneComplex<lanes> zipped(Vector<float, lanes> even, Vector<float, lanes> odd) {
    constexpr std::make_integer_sequence<int, lanes> all;
    return {shuffled<lanes, [](int lane) { return lane / 2 + lane % 2 * lanes; }>(even, odd, all),
            shuffled<lanes, [](int lane) { return (lanes + lane) / 2 + lane % 2 * lanes; }>(even, odd, all)};
}

template <int lanes>
void transpose(std::array<Vector<float, lanes>, lanes>& square) {
    PHASOR_UNROLL(4)
    for (int round = 1; round < lanes; round *= 2) {
        const auto before = square;
        PHASOR_UNROLL(8)
        for (int row = 0; row < lanes / 2; ++row) {
            const auto pair = zipped<lanes>(before[row], before[row + lanes / 2]);
            square[2 * row] = pair.re;
            square[2 * row + 1] = pair.im;
        }
    }
}

} // namespace phasor
