#include "core/sar/analysis/chip.hpp"

#include "core/device/cpu.hpp"
#include "core/device/vectorised.hpp"
#include "core/sar/analysis/spectral_gap.hpp"

#include <array>

namespace phasor::sar {
namespace {

constexpr int group = 16;

/// The mean turns of phase over one `step`.
double carrier(const std::vector<Complex<float>>& pixels, Shape shape, Pixel step) {
    Complex<double> sum{};
    for (int row = 0; row + step.row < shape.rows; ++row) {
        for (int column = 0; column + step.column < shape.columns; ++column) {
            const Complex<float> here = pixels[shape.index(row, column)];
            const Complex<float> next = pixels[shape.index(row + step.row, column + step.column)];
            sum.add_product({next.re, next.im}, {here.re, -here.im});
        }
    }
    return std::atan2(sum.im, sum.re) / (2 * pi);
}

/// About the carriers, with the frequency -1/2 in row and column 0.
std::vector<Complex<float>> spectrum_of(std::vector<Complex<float>> values, Shape shape) {
    const double across = carrier(values, shape, {0, 1}) - 0.5;
    const double down = carrier(values, shape, {1, 0}) - 0.5;
    const float scale = 1 / static_cast<float>(shape.size());
    for (std::size_t index = 0; index < values.size(); ++index) {
        const auto [row, column] = shape.pixel(index);
        values[index] = values[index] * unit_phasor<float>(-down * row - across * column) * scale;
    }
    Cpu::transform_rows(values.data(), shape, FftDirection::forward);
    Cpu::transform_columns(values.data(), shape, FftDirection::forward);
    return values;
}

} // namespace

Chip::Chip(const std::vector<Complex<float>>& pixels, Shape shape) : shape_(shape) {
    const auto spectrum = spectrum_of(pixels, shape);
    const std::vector<int> gap = spectral_gap(spectrum, shape);
    const Shape bins{shape.rows + 1, shape.columns + 1};
    const Shape padded{bins.rows, divide_up(bins.columns, group) * group};
    real_.resize(padded.size());
    imaginary_.resize(padded.size());
    first_bins_.assign(gap.begin(), gap.end());
    first_bins_.resize(divide_up(bins.rows, group) * group, first_bins_.back());
    for (std::size_t index = 0; index < bins.size(); ++index) {
        const auto [row, column] = bins.pixel(index);
        const int bin = wrapped((first_bins_[row] + column) % shape.columns, shape.columns);
        const float share = (row % shape.rows == 0 ? 0.5F : 1) * (column % shape.columns == 0 ? 0.5F : 1);
        const Complex<float> value = spectrum[shape.index(row % shape.rows, bin)] * share;
        real_[padded.index(row, column)] = value.re;
        imaginary_[padded.index(row, column)] = value.im;
    }
}

double Chip::power(double row, double column) const {
    const Shape padded{shape_.rows + 1, static_cast<int>(real_.size()) / (shape_.rows + 1)};
    Complex<float> total{};
    vectorised([&](auto) {
        const auto waves = [](int first, auto turns) {
            Complex<Lanes<float, group>> parts;
            for_lanes<group>([&](int lane) {
                const Complex<float> wave = unit_phasor<float>(turns(first + lane));
                parts.re[lane] = wave.re;
                parts.im[lane] = wave.im;
            });
            return parts;
        };
        const double row_step = row / shape_.rows;
        const double column_step = column / shape_.columns;
        std::array<Complex<Lanes<float, group>>, largest_side / group + 1> down;
        for (int y = 0; y < padded.rows; y += group) {
            down[y / group] = waves(y, [&](int bin) { return bin * row_step + first_bins_[bin] * column_step; });
        }
        Complex<Vector<float, group>> sums{};
        for (int x = 0; x < padded.columns; x += group) {
            // Four sums, so that none waits for another.
            std::array<Vector<float, group>, 4> parts{};
            for (int y = 0; y < padded.rows; ++y) {
                const auto real = load_vector<group>(&real_[padded.index(y, x)]);
                const auto imaginary = load_vector<group>(&imaginary_[padded.index(y, x)]);
                const Complex<float> wave{down[y / group].re[y % group], down[y / group].im[y % group]};
                parts = {parts[0] + real * wave.re, parts[1] + imaginary * wave.im, parts[2] + real * wave.im,
                         parts[3] + imaginary * wave.re};
            }
            const auto across = waves(x, [&](int bin) { return bin * column_step; });
            sums.add_product({parts[0] - parts[1], parts[2] + parts[3]},
                             {load_vector<group>(&across.re[0]), load_vector<group>(&across.im[0])});
        }
        total = {sum_of_lanes<float, group>(sums.re), sum_of_lanes<float, group>(sums.im)};
    });
    return total.norm();
}

} // namespace phasor::sar
