#include "core/sar/analysis/azimuth_chirp.hpp"

#include "core/sar/model/peak_search.hpp"

namespace phasor::sar {

double find_azimuth_chirp(const std::vector<Complex<float>>& pixels, Shape shape) {
    constexpr int most_reach = 32;
    constexpr double steepest = 0.1;
    constexpr double least_fit = 0.8;
    constexpr double least_gain = 1.05;

    // Twice the phase from row to row, which the lobes' changes of sign leave alone. Far lobes show the most, so they
    // weigh more than their power.
    std::vector<Complex<double>> steps;
    double all = 0;
    const int reach = lesser(shape.rows / 2, most_reach);
    for (int row = shape.rows / 2 - reach; row + 1 < shape.rows / 2 + reach; ++row) {
        const Complex<float> here = pixels[shape.index(row, shape.columns / 2)];
        const Complex<float> next = pixels[shape.index(row + 1, shape.columns / 2)];
        const Complex<double> step = Complex<double>{next.re, next.im} * Complex<double>{here.re, -here.im};
        steps.push_back(step.is_zero() ? step : step * step * std::pow(step.norm(), -0.75));
        all += std::sqrt(steps.back().norm());
    }
    const auto fit = [&](double rate) {
        Complex<double> sum{};
        for (int row = 0; const Complex<double> step : steps) {
            sum.add_product(step, unit_phasor<double>(-2 * rate * row++));
        }
        return std::sqrt(sum.norm());
    };
    const double rate = highest_between(-steepest, steepest, 0.1 / reach, fit);
    return fit(rate) > greater(least_fit * all, least_gain * fit(0)) ? rate : 0;
}

std::vector<Complex<float>> without_azimuth_chirp(std::vector<Complex<float>> pixels, Shape shape, double rate,
                                                  double shear) {
    const Pixel middle{shape.rows / 2, shape.columns / 2};
    for (std::size_t index = 0; rate != 0 && index < pixels.size(); ++index) {
        const auto [row, column] = shape.pixel(index);
        const double across = row - middle.row - shear * (column - middle.column);
        pixels[index] = pixels[index] * unit_phasor<float>(-rate * across * across / 2);
    }
    return pixels;
}

} // namespace phasor::sar
