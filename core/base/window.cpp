#include "core/base/window.hpp"

#include "core/base/portable.hpp"

namespace phasor {
namespace {

std::vector<double> taylor_harmonics(double side_lobe_db) {
    const double a = std::acosh(std::pow(10, -side_lobe_db / 20)) / pi;
    // With fewer level side lobes than this, the window cannot reach its level.
    const int nbar = greater(5, static_cast<int>(std::ceil(2 * a * a + 0.5)));
    const double dilation = nbar * nbar / (a * a + std::pow(nbar - 0.5, 2));
    std::vector<double> harmonics;
    for (int m = 1; m < nbar; ++m) {
        double value = m % 2 == 1 ? 1 : -1;
        for (int n = 1; n < nbar; ++n) {
            value *= 1 - m * m / (dilation * (a * a + std::pow(n - 0.5, 2)));
            value /= n == m ? 1 : 1 - 1.0 * m * m / (n * n);
        }
        harmonics.push_back(value);
    }
    return harmonics;
}

/// The first side lobe of a Kaiser window is a rectangle's, times beta / sinh(beta).
double kaiser_beta(double side_lobe_db) {
    const double ratio = std::pow(10, (-13.26 - side_lobe_db) / 20);
    double low = 0;
    double high = 30;
    while (high - low > 1e-9) {
        const double beta = (low + high) / 2;
        (std::sinh(beta) / beta < ratio ? low : high) = beta;
    }
    return low;
}

} // namespace

Window::Window(WindowKind kind, double side_lobe_db) : kind_(kind) {
    if (kind == WindowKind::taylor) {
        harmonics_ = taylor_harmonics(side_lobe_db);
    } else if (kind == WindowKind::hamming) {
        harmonics_ = {0.46 / 0.54};
    } else if (kind == WindowKind::hann) {
        harmonics_ = {1};
    } else if (kind == WindowKind::kaiser) {
        kaiser_beta_ = kaiser_beta(side_lobe_db);
    }
}

double Window::operator()(double x) const {
    if (is_flat() || std::abs(x) > 0.5) {
        return is_flat() ? 1 : 0;
    }
    if (kaiser_beta_ > 0) { // scaled, like the others, to a mean of 1
        return std::cyl_bessel_i(0, kaiser_beta_ * std::sqrt(1 - 4 * x * x)) * kaiser_beta_ / std::sinh(kaiser_beta_);
    }
    const Complex<double> first = unit_phasor<double>(x);
    Complex<double> wave = first;
    double sum = 1;
    for (const double harmonic : harmonics_) {
        sum += harmonic * wave.re;
        wave = wave * first;
    }
    return sum;
}

} // namespace phasor
