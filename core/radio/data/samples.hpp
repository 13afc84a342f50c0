#pragma once

#include "core/base/shape.hpp"

namespace phasor::radio {

/// One baseline at one time, over a run of channels.
struct Row {
    double u; ///< metres
    double v;
    double w;
    int first_frequency; ///< where its channels start in the frequency table
    float seconds = 0;   ///< since the first row in time
};

inline constexpr std::size_t bytes_per_sample = sizeof(Complex<float>) + sizeof(float);

/// Samples of one polarisation, rows x channels, in some device's memory. A weight of zero marks an unusable sample.
struct SampleView {
    Shape shape;
    const Row* rows;
    const double* inverse_wavelengths; ///< per metre
    const Complex<float>* values;      ///< null for the PSF, whose samples are all 1
    const float* weights;

    [[nodiscard]] std::size_t bytes() const { return shape.rows * sizeof(Row) + shape.size() * bytes_per_sample; }

    /// For a view that has values.
    [[nodiscard]] SampleView part(int first_row, int row_count) const {
        const std::size_t first = shape.index(first_row, 0);
        return {{row_count, shape.columns}, rows + first_row, inverse_wavelengths, values + first, weights + first};
    }

    [[nodiscard]] PHASOR_PORTABLE Complex<float> value(std::size_t index) const {
        return values != nullptr ? values[index] : Complex<float>{1, 0};
    }
};

} // namespace phasor::radio
