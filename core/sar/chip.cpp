#include "core/sar/chip.hpp"

#include "core/base/vectorised.hpp"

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

/// Transforms each row about its carrier, into frequencies from -n/2 to n/2, and transposes.
std::vector<Complex<float>> spectra_of_rows(const std::vector<Complex<float>>& values, Shape shape, double carrier) {
    const int n = shape.columns;
    const Shape turned{n + 1, shape.rows};
    std::vector<Complex<float>> spectra(turned.size());
    std::vector<Complex<float>> wave(n);
    for (int bin = 0; bin <= n; ++bin) {
        const float scale = (bin % n == 0 ? 0.5F : 1.0F) / static_cast<float>(n);
        for (int i = 0; i < n; ++i) {
            wave[i] = unit_phasor<float>(-(carrier + 1.0 * bin / n - 0.5) * i) * scale;
        }
        for (int row = 0; row < shape.rows; ++row) {
            const Complex<float>* line = &values[shape.index(row, 0)];
            float re = 0;
            float im = 0;
            PHASOR_VECTOR_REDUCTION(reduction(+ : re, im))
            for (int i = 0; i < n; ++i) {
                re += line[i].re * wave[i].re - line[i].im * wave[i].im;
                im += line[i].re * wave[i].im + line[i].im * wave[i].re;
            }
            spectra[turned.index(bin, row)] = {re, im};
        }
    }
    return spectra;
}

} // namespace

Chip::Chip(const std::vector<Complex<float>>& pixels, Shape shape) : shape_(shape) {
    const auto half_done = spectra_of_rows(pixels, shape, carrier(pixels, shape, {0, 1}));
    const auto spectrum = spectra_of_rows(half_done, {shape.columns + 1, shape.rows}, carrier(pixels, shape, {1, 0}));
    const Shape bins{shape.rows + 1, shape.columns + 1};
    const Shape padded{bins.rows, divide_up(bins.columns, group) * group};
    real_.resize(padded.size());
    imaginary_.resize(padded.size());
    for (std::size_t index = 0; index < bins.size(); ++index) {
        const auto [row, column] = bins.pixel(index);
        real_[padded.index(row, column)] = spectrum[index].re;
        imaginary_[padded.index(row, column)] = spectrum[index].im;
    }
}

double Chip::power(double row, double column) const {
    const Shape padded{shape_.rows + 1, static_cast<int>(real_.size()) / (shape_.rows + 1)};
    Complex<float> total{};
    vectorised([&](auto) {
        const auto waves = [](int first, int side, double place) {
            const double step = place / side;
            Complex<Lanes<float, group>> parts;
            for_lanes<group>([&](int lane) {
                const Complex<float> wave = unit_phasor<float>((first + lane) * step - place / 2);
                parts.re[lane] = wave.re;
                parts.im[lane] = wave.im;
            });
            return parts;
        };
        std::array<Complex<Lanes<float, group>>, largest_side / group + 1> down;
        for (int y = 0; y < padded.rows; y += group) {
            down[y / group] = waves(y, shape_.rows, row);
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
            const auto across = waves(x, shape_.columns, column);
            sums.add_product({parts[0] - parts[1], parts[2] + parts[3]},
                             {load_vector<group>(&across.re[0]), load_vector<group>(&across.im[0])});
        }
        total = {sum_of_lanes<float, group>(sums.re), sum_of_lanes<float, group>(sums.im)};
    });
    return total.norm();
}

} // namespace phasor::sar
