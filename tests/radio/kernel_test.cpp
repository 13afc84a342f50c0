#include "core/radio/plan/kernel_design.hpp"

#include <gtest/gtest.h>

#include <complex>

namespace phasor::radio {
namespace {

/// The worst RMS error over the band, on a plain grid that the design has not seen.
double plain_error(const KernelDesign& design, double band) {
    constexpr int steps = 40;
    double worst = 0;
    for (int i = 0; i <= steps; ++i) {
        const double x = band * (2.0 * i / steps - 1);
        double squares = 0;
        for (int j = 0; j <= steps; ++j) {
            const double offset = 1.0 * j / steps - 0.5;
            std::complex<double> sum;
            for (int tap = 0; tap < design.kernel.support; ++tap) {
                sum += design.kernel.weight(tap, offset) * std::polar(1.0, -2 * pi * design.nodes[tap] * x);
            }
            squares += std::norm(sum / design.taper(x) - std::polar(1.0, -2 * pi * offset * x));
        }
        worst = std::max(worst, std::sqrt(squares / (steps + 1)));
    }
    return worst;
}

TEST(Kernels, KeepTheErrorThatTheyPromise) {
    int tried = 0;
    for (const KernelKind kind : {KernelKind::tapered, KernelKind::flat, KernelKind::chebyshev}) {
        for (int support = 1; support <= max_support; ++support) {
            for (const double error : {1e-2, 1e-5, 1e-8, 5e-12}) {
                if (const auto band = widest_band(kind, support, {error})) {
                    EXPECT_LT(plain_error(design_kernel({kind, support, *band}), *band), 1.4 * error)
                        << static_cast<int>(kind) << " with " << support << " taps";
                    ++tried;
                }
            }
        }
    }
    EXPECT_GT(tried, 180);
}

TEST(Kernels, GainADigitPerTapAtTwofoldPadding) {
    for (int support = 4; support <= 12; ++support) {
        EXPECT_LT(design_kernel({KernelKind::tapered, support, 0.25}).achieved.error, std::pow(10, 1.2 - support));
    }
}

TEST(UnitPhasor, MatchesTheLibraryAfterManyTurns) {
    for (int i = -1000; i <= 1000; ++i) {
        const double fraction = i / 1024.0;
        const std::complex<double> exact = std::polar(1.0, 2 * pi * fraction);
        const Complex<float> single = unit_phasor<float>(1e6 + fraction);
        const Complex<double> twofold = unit_phasor<double>(1e6 + fraction);
        EXPECT_LT(std::abs(std::complex<double>(single.re, single.im) - exact), 5e-7);
        EXPECT_LT(std::abs(std::complex(twofold.re, twofold.im) - exact), 3e-15);
    }
}

} // namespace
} // namespace phasor::radio
