#include "core/sar/chip.hpp"

#include "core/base/vectorised.hpp"

namespace phasor::sar {
namespace {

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
            for (int i = 0; i < n; ++i) {
                spectra[turned.index(bin, row)].add_product(values[shape.index(row, i)], wave[i]);
            }
        }
    }
    return spectra;
}

} // namespace

Chip::Chip(const std::vector<Complex<float>>& pixels, Shape shape) : shape_(shape) {
    const auto half_done = spectra_of_rows(pixels, shape, carrier(pixels, shape, {0, 1}));
    for (const Complex<float> value :
         spectra_of_rows(half_done, {shape.columns + 1, shape.rows}, carrier(pixels, shape, {1, 0}))) {
        real_.push_back(value.re);
        imaginary_.push_back(value.im);
    }
}

double Chip::power(double row, double column) const {
    const Shape bins{shape_.rows + 1, shape_.columns + 1};
    std::vector<float> sums(2 * static_cast<std::size_t>(bins.columns));
    Complex<float> total{};
    vectorised([&](auto) {
        float* re = sums.data();
        float* im = re + bins.columns;
        for (int y = 0; y < bins.rows; ++y) {
            const Complex<float> wave = unit_phasor<float>((1.0 * y / shape_.rows - 0.5) * row);
            const float* real = &real_[bins.index(y, 0)];
            const float* imaginary = &imaginary_[bins.index(y, 0)];
#pragma GCC ivdep
            for (int x = 0; x < bins.columns; ++x) {
                re[x] += real[x] * wave.re - imaginary[x] * wave.im;
                im[x] += real[x] * wave.im + imaginary[x] * wave.re;
            }
        }
        for (int x = 0; x < bins.columns; ++x) {
            total.add_product({re[x], im[x]}, unit_phasor<float>((1.0 * x / shape_.columns - 0.5) * column));
        }
    });
    return total.norm();
}

} // namespace phasor::sar
