#pragma once

// Stages of an FFT, on values in registers. Stages that scramble decimate in frequency, and leave the bins in
// digit-reversed order; the others decimate in time, and take that order. So what lies between needs no reordering.

#include "core/device/small_dft.hpp"

namespace phasor::gpu {

/// One butterfly of a stage that splits runs of `span` elements. `place` is that of the first value in its run.
template <int sign, bool scrambles, int radix>
__device__ __forceinline__ void butterfly(Lanes<Complex<float>, radix>& values, int place, int span) {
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
/// A `span` of 0 is for the last stage, which has no twiddles.
template <int sign, int radix, bool scrambles = (sign < 0), class Load, class Store>
__device__ __forceinline__ void stage(int place, int span, Load load, Store store) {
    Lanes<Complex<float>, radix> values;
#pragma unroll
    for (int i = 0; i < radix; ++i) {
        values[i] = load(i);
    }
    span == 0 ? small_dft<sign>(values) : butterfly<sign, scrambles>(values, place, span);
#pragma unroll
    for (int i = 0; i < radix; ++i) {
        store(i, values[i]);
    }
}

} // namespace phasor::gpu
