#include "core/cfar/survey.hpp"

#include "core/base/window.hpp"

#include <algorithm>

namespace phasor::cfar {
namespace {

/// Keeps a strong echo from hiding the noise.
std::vector<float> taper(int length) {
    const Window hann(WindowKind::hann);
    std::vector<float> weights(length);
    for (int i = 0; i < length; ++i) {
        weights[i] = static_cast<float>(hann((i + 0.5) / length - 0.5) / std::sqrt(length));
    }
    return weights;
}

} // namespace

Survey::Survey(const Cube& cube, int channel, Shape size)
    : shape{clamped(size.rows, 1, cube.pulses()), lesser(size.columns, cube.samples())} {
    const Pixel first{(cube.pulses() - shape.rows) / 2, (cube.samples() - shape.columns) / 2};
    for (int pulse = first.row; pulse < first.row + shape.rows; ++pulse) {
        const Complex<float>* line =
            cube.array.pairs() + cube.array.shape.index(pulse * cube.channels + channel, first.column);
        samples.insert(samples.end(), line, line + shape.columns);
    }
    Complex<double> sum{};
    for (const Complex<float> sample : samples) {
        sum += Complex<double>{sample.re, sample.im};
    }
    const auto count = static_cast<double>(samples.size());
    const Complex<float> shift{static_cast<float>(-sum.re / count), static_cast<float>(-sum.im / count)};
    const std::vector<float> weights = taper(shape.rows);
    Cpu::for_each(shape, [&](int pulse, int column) {
        Complex<float>& sample = samples[shape.index(pulse, column)];
        sample += shift;
        sample = sample * weights[pulse];
    });
    if (shape.rows > 1) {
        Cpu::transform_columns(samples.data(), shape, FftDirection::forward);
    }
}

std::vector<float> Survey::spectra() const {
    std::vector<Complex<float>> bins(samples.size());
    const std::vector<float> weights = taper(shape.columns);
    Cpu::for_each(shape, [&](int line, int column) {
        bins[shape.index(line, column)] = samples[shape.index(line, column)] * weights[column];
    });
    Cpu::transform_rows(bins.data(), shape, FftDirection::forward);
    std::vector<float> powers(bins.size());
    std::ranges::transform(bins, powers.begin(), &Complex<float>::norm);
    return powers;
}

float median_of(std::vector<float> powers) {
    if (powers.empty()) {
        return 0;
    }
    const auto middle = powers.begin() + std::ssize(powers) / 2;
    std::ranges::nth_element(powers, middle);
    return *middle;
}

} // namespace phasor::cfar
