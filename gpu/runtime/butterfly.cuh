#pragma once

// Stages of an FFT, on values in registers. Stages that scramble decimate in frequency, and leave the bins in
// digit-reversed order; the others decimate in time, and take that order. So what lies between needs no reordering.

#include "core/base/portable.hpp"

#include <array>

namespace phasor::gpu {

/// exp(2 pi i k / radix) for the first half turn, worked out by the compiler.
template <int radix>
constexpr std::array<Complex<float>, radix / 2 + 1> roots_of_unity() {
    std::array<Complex<float>, radix / 2 + 1> roots{};
    for (int k = 0; k <= radix / 2; ++k) {
        const double angle = 2 * pi * k / radix;
        roots[k] = {static_cast<float>(alternating_series<1, 25>(angle * angle)),
                    static_cast<float>(angle * alternating_series<2, 26>(angle * angle))};
    }
    return roots;
}

/// In natural order, with the exponent's `sign`. The radix is a power of two, or three times one.
template <int sign, int radix>
__device__ __forceinline__ void small_dft(Complex<float> (&values)[radix]) {
    constexpr auto roots = roots_of_unity<radix>();
    if constexpr (radix == 3) {
        const Complex<float> sum{values[1].re + values[2].re, values[1].im + values[2].im};
        const Complex<float> middle{values[0].re - sum.re / 2, values[0].im - sum.im / 2};
        const auto side =
            Complex<float>{values[2].im - values[1].im, values[1].re - values[2].re} * (sign * roots[1].im);
        values[0] += sum;
        values[1] = {middle.re + side.re, middle.im + side.im};
        values[2] = {middle.re - side.re, middle.im - side.im};
    } else if constexpr (radix > 1) {
        constexpr int half = radix / 2;
        Complex<float> even[half];
        Complex<float> odd[half];
#pragma unroll
        for (int i = 0; i < half; ++i) {
            even[i] = values[2 * i];
            odd[i] = values[2 * i + 1];
        }
        small_dft<sign>(even);
        small_dft<sign>(odd);
#pragma unroll
        for (int i = 0; i < half; ++i) {
            Complex<float> turned = odd[i];
            if (4 * i == radix) {
                turned = {-sign * odd[i].im, sign * odd[i].re};
            } else if (i != 0) {
                turned = odd[i] * Complex<float>{roots[i].re, sign * roots[i].im};
            }
            values[i] = {even[i].re + turned.re, even[i].im + turned.im};
            values[i + half] = {even[i].re - turned.re, even[i].im - turned.im};
        }
    }
}

/// One butterfly of a stage that splits runs of `span` elements. `place` is that of the first value in its run.
template <int sign, bool scrambles, int radix>
__device__ __forceinline__ void butterfly(Complex<float> (&values)[radix], int place, int span) {
    if constexpr (scrambles) {
        small_dft<sign>(values);
    }
    Complex<float> powers[radix];
    sincospif(sign * 2.0F * place / span, &powers[1].im, &powers[1].re);
#pragma unroll
    for (int i = 1; i < radix; ++i) {
        if (i > 1) {
            powers[i] = powers[i / 2] * powers[i - i / 2];
        }
        values[i] = values[i] * powers[i];
    }
    if constexpr (!scrambles) {
        small_dft<sign>(values);
    }
}

/// Reads `radix` values, does their butterfly, and writes them. Both functions take the value's number.
template <int sign, int radix, bool scrambles = (sign < 0), class Load, class Store>
__device__ __forceinline__ void stage(int place, int span, Load load, Store store) {
    Complex<float> values[radix];
#pragma unroll
    for (int i = 0; i < radix; ++i) {
        values[i] = load(i);
    }
    butterfly<sign, scrambles>(values, place, span);
#pragma unroll
    for (int i = 0; i < radix; ++i) {
        store(i, values[i]);
    }
}

} // namespace phasor::gpu
