#pragma once

#include "core/device/buffer.hpp"
#include "core/radio/data/samples.hpp"
#include "core/radio/plan/coverage.hpp"

namespace phasor::radio {

/// The half of the uv plane with v >= 0, in the image's own uv cells.
struct DensityGrid {
    Shape shape;
    double cell;
    double columns_per_wavelength;
    double rows_per_wavelength;

    explicit DensityGrid(const WeightingRule& rule)
        : shape{rule.size.rows / 2 + 1, rule.size.columns + 2}, cell(rule.cell),
          columns_per_wavelength(rule.size.columns * rule.cell), rows_per_wavelength(rule.size.rows * rule.cell) {}

    [[nodiscard]] PHASOR_PORTABLE bool covers(double u, double v) const {
        return greater(std::abs(u), std::abs(v)) * cell < 0.5;
    }
    [[nodiscard]] PHASOR_PORTABLE std::size_t index(double u, double v) const {
        const auto column = static_cast<int>(std::floor((v < 0 ? -u : u) * columns_per_wavelength));
        return shape.index(static_cast<int>(std::abs(v) * rows_per_wavelength), column + shape.columns / 2);
    }
};

/// Copies the weights, with zero for what is not selected.
template <class Device>
void select_samples(const SampleView& samples, const Selection& selection, float* weights) {
    const Resident<std::uint8_t, Device> resident(selection.frequencies);
    const std::uint8_t* wanted = resident.data();
    const SampleRanges ranges = selection.ranges;
    Device::for_each(samples.shape, [=] PHASOR_PORTABLE(int index, int channel) {
        const Row& row = samples.rows[index];
        const int entry = row.first_frequency + channel;
        const bool kept = wanted[entry] != 0 && ranges.hold(row, samples.inverse_wavelengths[entry]);
        weights[samples.shape.index(index, channel)] = kept ? samples.weights[samples.shape.index(index, channel)] : 0;
    });
}

struct DensityMoments {
    double sum = 0;
    double sum_of_squares = 0;

    PHASOR_PORTABLE void merge(const DensityMoments& other) {
        sum += other.sum;
        sum_of_squares += other.sum_of_squares;
    }
};

template <class Device>
void add_density(const SampleView& samples, const DensityGrid& grid, double* cells) {
    Device::for_each({samples.shape.rows, 1}, [=] PHASOR_PORTABLE(int index, int) {
        // Neighbouring channels mostly share a cell, and then share one atomic addition.
        const Row row = samples.rows[index];
        std::size_t cell = 0;
        double pending = 0;
        for (int channel = 0; channel < samples.shape.columns; ++channel) {
            const double scale = samples.inverse_wavelengths[row.first_frequency + channel];
            if (grid.covers(row.u * scale, row.v * scale)) {
                const std::size_t next = grid.index(row.u * scale, row.v * scale);
                if (next != cell && pending > 0) {
                    atomic_add(cells[cell], pending);
                    pending = 0;
                }
                cell = next;
                pending += samples.weights[samples.shape.index(index, channel)];
            }
        }
        if (pending > 0) {
            atomic_add(cells[cell], pending);
        }
    });
}

template <class Device>
double briggs_factor(const double* density, Shape shape, double robust) {
    const auto moments = Device::template reduce<DensityMoments>(
        shape, [=] PHASOR_PORTABLE(DensityMoments & total, int row, int column) {
            const double value = density[shape.index(row, column)];
            total.merge({value, value * value});
        });
    return std::pow(5 * std::pow(10, -robust), 2) * moments.sum / moments.sum_of_squares;
}

struct Power {
    double sum = 0;

    PHASOR_PORTABLE void merge(const Power& other) { sum += other.sum; }
};

/// Of the weighted samples.
template <class Device>
Power power_of(const SampleView& samples) {
    return Device::template reduce<Power>(samples.shape, [=] PHASOR_PORTABLE(Power & total, int row, int channel) {
        const std::size_t index = samples.shape.index(row, channel);
        const double weight = samples.weights[index];
        const Complex<double> value{samples.values[index].re * weight, samples.values[index].im * weight};
        total.sum += weight > 0 ? value.norm() : 0;
    });
}

/// Writes each sample's imaging weight, W / (constant + factor density), and measures what is left to image. `cells`
/// has the density, unless the weighting is natural.
template <class Device>
Coverage weigh_samples(const SampleView& samples, const WeightingRule& rule, const SkySurface& tilt,
                       const double* cells, double factor, float* weights) {
    const DensityGrid grid(rule);
    const double constant = rule.scheme == Weighting::uniform ? 0 : 1;
    const double falloff = std::pow(pi * rule.taper, 2) / (4 * std::numbers::ln2);
    return Device::template reduce<Coverage>(
        samples.shape, [=] PHASOR_PORTABLE(Coverage & total, int index, int channel) {
            const Row& row = samples.rows[index];
            const double scale = samples.inverse_wavelengths[row.first_frequency + channel];
            float weight = samples.weights[samples.shape.index(index, channel)];
            const float own = weight;
            if (weight > 0 && falloff > 0) {
                // What it all but removes would only widen the grid.
                const auto exponent = static_cast<float>(falloff * (row.u * row.u + row.v * row.v) * scale * scale);
                weight *= exponent < 23 ? std::exp(-exponent) : 0;
            }
            if (weight > 0 && !grid.covers(row.u * scale, row.v * scale)) {
                weight = 0;
                ++total.too_long;
            }
            if (weight > 0) {
                if (cells != nullptr) {
                    // A cell holds at least the sample itself, even if rounding counted it next door.
                    const auto crowd = greater<double>(cells[grid.index(row.u * scale, row.v * scale)], own);
                    weight = static_cast<float>(weight / (constant + factor * crowd));
                }
                const auto extent = [&](double metres) { return static_cast<float>(std::abs(metres) * scale); };
                total.merge({weight, 1, 0, extent(row.u), extent(row.v), extent(row.w),
                             extent(row.w - tilt.a * row.u - tilt.b * row.v)});
            }
            weights[samples.shape.index(index, channel)] = weight;
        });
}

} // namespace phasor::radio
