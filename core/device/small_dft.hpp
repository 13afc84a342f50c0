#pragma once

#include "core/base/portable.hpp"

#include <array>

namespace phasor {

/// exp(2 pi i k / radix), worked out by the compiler.
template <int radix>
constexpr std::array<Complex<float>, radix> roots_of_unity() {
    std::array<Complex<float>, radix> roots{};
    for (int k = 0; k < radix; ++k) {
        const double angle = 2 * pi * (2 * k > radix ? k - radix : k) / radix;
        roots[k] = {static_cast<float>(alternating_series<1, 25>(angle * angle)),
                    static_cast<float>(angle * alternating_series<2, 26>(angle * angle))};
    }
    return roots;
}

/// `Real` is a float, or a vector of them.
template <class Real>
PHASOR_INLINED Complex<Real> turned(Complex<Real> value, Complex<float> by) {
    return {value.re * by.re - value.im * by.im, value.re * by.im + value.im * by.re};
}

/// For 3 and 5: by the sums and differences of opposite values.
template <int sign, int radix, class Real>
PHASOR_INLINED void prime_dft(Lanes<Complex<Real>, radix>& values) {
    constexpr auto roots = roots_of_unity<radix>();
    const Lanes<Complex<Real>, radix> in = values;
    PHASOR_UNROLL(4)
    for (int k = 1; k <= radix / 2; ++k) {
        Complex<Real> even = in[0];
        Complex<Real> odd{};
        PHASOR_UNROLL(4)
        for (int n = 1; n <= radix / 2; ++n) {
            const Complex<float> root = roots[n * k % radix];
            even += {(in[n].re + in[radix - n].re) * root.re, (in[n].im + in[radix - n].im) * root.re};
            odd += {(in[radix - n].im - in[n].im) * (sign * root.im), (in[n].re - in[radix - n].re) * (sign * root.im)};
        }
        values[0] += {in[k].re + in[radix - k].re, in[k].im + in[radix - k].im};
        values[k] = {even.re + odd.re, even.im + odd.im};
        values[radix - k] = {even.re - odd.re, even.im - odd.im};
    }
}

/// A transform of values in registers, in natural order, with the exponent's `sign`. The radix has no factor but 2, 3
/// and 5.
template <int sign, int radix, class Real>
PHASOR_INLINED void small_dft(Lanes<Complex<Real>, radix>& values) {
    constexpr int ways = radix % 2 == 0 ? 2 : radix % 3 == 0 ? 3 : 5;
    constexpr int part = radix / ways;
    if constexpr (radix == 2) {
        values = {{{values[0].re + values[1].re, values[0].im + values[1].im},
                   {values[0].re - values[1].re, values[0].im - values[1].im}}};
    } else if constexpr (part == 1) {
        prime_dft<sign>(values);
    } else {
        constexpr auto roots = roots_of_unity<radix>();
        Lanes<Lanes<Complex<Real>, part>, ways> parts;
        PHASOR_UNROLL(32)
        for (int i = 0; i < radix; ++i) {
            parts[i % ways][i / ways] = values[i];
        }
        PHASOR_UNROLL(5)
        for (int way = 0; way < ways; ++way) {
            small_dft<sign>(parts[way]);
        }
        PHASOR_UNROLL(16)
        for (int k = 0; k < part; ++k) {
            Lanes<Complex<Real>, ways> across;
            PHASOR_UNROLL(5)
            for (int way = 0; way < ways; ++way) {
                const Complex<Real> value = parts[way][k];
                across[way] = way * k == 0 ? value
                              : 4 * way * k == radix
                                  ? Complex<Real>{value.im * (-1.0F * sign), value.re * (1.0F * sign)}
                                  : turned(value, {roots[way * k].re, sign * roots[way * k].im});
            }
            small_dft<sign>(across);
            PHASOR_UNROLL(5)
            for (int way = 0; way < ways; ++way) {
                values[k + way * part] = across[way];
            }
        }
    }
}

} // namespace phasor
