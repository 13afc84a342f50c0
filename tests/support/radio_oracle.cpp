#include "tests/support/radio_oracle.hpp"

namespace phasor::test {

std::vector<PlainSample> plain_samples(const radio::Visibilities& visibilities) {
    const radio::SampleView view = visibilities.view();
    std::vector<PlainSample> samples;
    for (std::size_t i = 0; i < view.shape.size(); ++i) {
        const radio::Row& row = view.rows[i / view.shape.columns];
        const double scale = view.inverse_wavelengths[row.first_frequency + i % view.shape.columns];
        if (view.weights[i] > 0) {
            samples.push_back(
                {row.u * scale, row.v * scale, row.w * scale, {view.values[i].re, view.values[i].im}, view.weights[i]});
        }
    }
    return samples;
}

std::vector<double> plain_dirty_image(const std::vector<PlainSample>& samples, int size, double cell) {
    std::vector<double> image(static_cast<std::size_t>(size) * size);
    const int centre = size / 2;
    parallel_for(image.size(), [&](std::size_t index) {
        const int x = static_cast<int>(index) % size;
        const int y = static_cast<int>(index) / size;
        const double l = -(x - centre) * cell;
        const double m = (y - centre) * cell;
        const double n_less_one = -(l * l + m * m) / (1 + std::sqrt(1 - l * l - m * m));
        double sum = 0;
        double weights = 0;
        for (const PlainSample& sample : samples) {
            if (std::abs(sample.u) * cell < 0.5 && std::abs(sample.v) * cell < 0.5) {
                const double phase = -2 * std::numbers::pi * (sample.u * l + sample.v * m + sample.w * n_less_one);
                sum += sample.weight * (sample.value.real() * std::cos(phase) - sample.value.imag() * std::sin(phase));
                weights += sample.weight;
            }
        }
        image[index] = sum / weights;
    });
    return image;
}

} // namespace phasor::test
