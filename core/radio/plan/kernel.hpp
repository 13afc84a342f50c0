#pragma once

#include "core/base/portable.hpp"

#include <array>

namespace phasor::radio {

inline constexpr int max_support = 16;
inline constexpr int max_kernel_terms = 20;

/// Interpolation weights, one polynomial per tap. Their variable is the sample's offset, from -1/2 to 1/2.
template <class Real>
struct alignas(64) Kernel {
    std::array<std::array<Real, max_support>, max_kernel_terms> coefficients{}; ///< highest power first
    int support = 0;
    int terms = 0;

    /// For one offset, or a vector of them.
    template <class Offset>
    [[nodiscard]] PHASOR_PORTABLE Offset weight(int tap, Offset offset) const {
        Offset sum = Offset{} + coefficients[0][tap];
        for (int term = 1; term < terms; ++term) {
            sum = sum * offset + coefficients[term][tap];
        }
        return sum;
    }

    template <class Other>
    [[nodiscard]] Kernel<Other> as() const {
        Kernel<Other> converted{.support = support, .terms = terms};
        for (int term = 0; term < terms; ++term) {
            for (int tap = 0; tap < support; ++tap) {
                converted.coefficients[term][tap] = static_cast<Other>(coefficients[term][tap]);
            }
        }
        return converted;
    }
};

/// A kernel's gain over the image, which imaging divides out.
struct Taper {
    static constexpr int terms = 12;

    std::array<double, terms> coefficients{0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1}; ///< highest power first
    double inverse_band = 0;

    /// `x` is in cycles per tap spacing.
    [[nodiscard]] PHASOR_PORTABLE double operator()(double x) const {
        const double variable = (x * inverse_band) * (x * inverse_band) - 0.5;
        double sum = 0;
        for (const double coefficient : coefficients) {
            sum = sum * variable + coefficient;
        }
        return sum;
    }
};

} // namespace phasor::radio
