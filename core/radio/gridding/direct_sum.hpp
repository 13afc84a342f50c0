#pragma once

#include "core/base/progress.hpp"
#include "core/device/buffer.hpp"
#include "core/radio/data/geometry.hpp"
#include "core/radio/data/samples.hpp"

#include <array>
#include <limits>

namespace phasor::radio {

/// Some pixels of a lattice, or all of them in order.
struct PixelList {
    Lattice lattice;
    const Pixel* chosen; ///< null for all
    std::size_t count;

    /// Past the end, the last pixel repeats.
    [[nodiscard]] PHASOR_PORTABLE Pixel operator[](std::size_t index) const {
        index = lesser(index, count - 1);
        const auto columns = static_cast<std::size_t>(lattice.shape.columns);
        return chosen != nullptr ? chosen[index]
                                 : Pixel{static_cast<int>(index / columns), static_cast<int>(index % columns)};
    }
};

/// Adds the terms of some rows to the sums of `lanes` pixels, which fill the lanes of a vector register.
template <class Real, int lanes>
PHASOR_PORTABLE void add_direct_terms(const SampleView& samples, int first_row, int last_row, const PixelList& pixels,
                                      std::size_t first_pixel, double* sums) {
    std::array<double, lanes> l;
    std::array<double, lanes> m;
    std::array<double, lanes> height;
    std::array<double, lanes> sum{};
    for (int lane = 0; lane < lanes; ++lane) {
        l[lane] = pixels.lattice.l(pixels[first_pixel + lane].column);
        m[lane] = pixels.lattice.m(pixels[first_pixel + lane].row);
        height[lane] = SkySurface{}.height(l[lane], m[lane]);
    }
    for (int index = first_row; index < last_row; ++index) {
        const Row row = samples.rows[index];
        std::array<double, lanes> path;
        for (int lane = 0; lane < lanes; ++lane) {
            path[lane] = row.u * l[lane] + row.v * m[lane] + row.w * height[lane];
        }
        for (int channel = 0; channel < samples.shape.columns; ++channel) {
            const Real weight = samples.weights[samples.shape.index(index, channel)];
            if (weight > 0) {
                const Complex<float> stored = samples.value(samples.shape.index(index, channel));
                const Complex<Real> value{stored.re * weight, stored.im * weight};
                const double scale = samples.inverse_wavelengths[row.first_frequency + channel];
                PHASOR_VECTOR_LOOP
                for (int lane = 0; lane < lanes; ++lane) {
                    sum[lane] += (value * unit_phasor<Real>(-path[lane] * scale)).re;
                }
            }
        }
    }
    for (int lane = 0; lane < lanes; ++lane) {
        sums[lane] += sum[lane];
    }
}

/// The dirty image by its definition. Phases and sums are always double; `Real` is that of the sines and the result.
template <class Loops, class Real>
Buffer<Real, typename Loops::Device> direct_sum(const SampleView& samples, double weight_sum, const PixelList& pixels,
                                                Progress& progress) {
    using Device = typename Loops::Device;
    constexpr int lanes = Loops::direct_lanes;
    constexpr double nanoseconds_between_reports = 4e6;

    // With few pixels, the rows are split as well, to keep the device busy.
    const auto groups = static_cast<int>(divide_up<std::size_t>(pixels.count, lanes));
    const int parts = divide_up(Loops::direct_tasks, groups);
    const Shape layout{parts, groups * lanes};
    auto partial_sums = Buffer<double, Device>::zeroed(layout.size());
    double* sums = partial_sums.data();

    const double row_cost = static_cast<double>(layout.size()) * samples.shape.columns * Loops::rates().direct_term;
    const auto rows_per_part = static_cast<int>(
        clamped<double>(nanoseconds_between_reports / row_cost, 1, divide_up(samples.shape.rows, parts)));
    for (int start = 0; start < samples.shape.rows; start += parts * rows_per_part) {
        Device::for_each_task(parts * groups, [=] PHASOR_PORTABLE(int task) {
            const int first_row = start + task / groups * rows_per_part;
            const int first_pixel = task % groups * lanes;
            add_direct_terms<Real, lanes>(samples, first_row, lesser(first_row + rows_per_part, samples.shape.rows),
                                          pixels, first_pixel, sums + layout.index(task / groups, first_pixel));
        });
        Device::wait();
        progress.report(1.0 * start / samples.shape.rows);
    }

    Buffer<Real, Device> image(pixels.count);
    Real* out = image.data();
    Device::for_each({1, static_cast<int>(pixels.count)}, [=] PHASOR_PORTABLE(int, int index) {
        double total = 0;
        for (int part = 0; part < parts; ++part) {
            total += sums[layout.index(part, index)];
        }
        const bool is_sky =
            SkySurface{}.clearance(pixels.lattice.l(pixels[index].column), pixels.lattice.m(pixels[index].row)) > 0;
        out[index] = is_sky ? static_cast<Real>(total / weight_sum) : std::numeric_limits<Real>::quiet_NaN();
    });
    Device::wait();
    return image;
}

} // namespace phasor::radio
