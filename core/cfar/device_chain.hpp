#pragma once

#include "core/cfar/chain.hpp"
#include "core/device/buffer.hpp"

namespace phasor::cfar {

/// One line for each pulse and channel, of `plan.line_length`, that starts with the range cells.
template <class Device>
Buffer<Complex<float>, Device> range_lines(const ChainPlan& plan, const Complex<float>* samples, Shape stored) {
    const Shape shape{stored.rows, plan.line_length};
    Buffer<Complex<float>, Device> lines(shape.size());
    Complex<float>* out = lines.data();
    const Resident<float, Device> window(plan.range_window);
    const float* weights = plan.range_window.empty() ? nullptr : window.data();
    Device::for_each(shape, [=] PHASOR_PORTABLE(int row, int column) {
        out[shape.index(row, column)] =
            column < stored.columns ? samples[stored.index(row, column)] * (weights != nullptr ? weights[column] : 1)
                                    : Complex<float>{};
    });
    if (weights != nullptr || !plan.range_filter.empty()) {
        Device::transform_rows(out, shape, plan.range_direction);
    }
    if (!plan.range_filter.empty()) {
        const Resident<Complex<float>, Device> resident(plan.range_filter);
        const Complex<float>* filter = resident.data();
        Device::for_each(shape, [=] PHASOR_PORTABLE(int row, int bin) {
            out[shape.index(row, bin)] = out[shape.index(row, bin)] * filter[bin];
        });
        Device::transform_rows(out, shape, FftDirection::inverse);
    }
    return lines;
}

/// The canceller's output times `window`, with zeros for the pulses that it uses up. A line is now just its cells.
template <class Device>
Buffer<Complex<float>, Device> cancelled_lines(const ChainPlan& plan, const Complex<float>* lines,
                                               std::span<const float> window) {
    const int channels = plan.channels;
    const Shape from{plan.map.rows * channels, plan.line_length};
    const Shape shape{from.rows, plan.map.columns};
    Buffer<Complex<float>, Device> cancelled(shape.size());
    Complex<float>* out = cancelled.data();
    const Resident<float, Device> resident(window);
    const float* weights = resident.data();
    const auto left = static_cast<int>(window.size());
    const Lanes<float, 3> taps{{plan.canceller[0], plan.canceller[1], plan.canceller[2]}};
    Device::for_each(shape, [=] PHASOR_PORTABLE(int row, int column) {
        Complex<float> sum{};
        for (int tap = 0; tap < 3; ++tap) {
            sum += lines[from.index(lesser(row + tap * channels, from.rows - 1), column)] * taps[tap];
        }
        out[shape.index(row, column)] = sum * (row / channels < left ? weights[row / channels] : 0);
    });
    return cancelled;
}

/// Transforms `lines` in place, and sums the channels' powers with zero Doppler in the middle.
template <class Device>
Buffer<float, Device> doppler_powers(const ChainPlan& plan, Complex<float>* lines) {
    const Shape shape = plan.map;
    const int channels = plan.channels;
    if (shape.rows > 1) {
        Device::transform_columns(lines, {shape.rows, channels * shape.columns}, FftDirection::forward);
    }
    Buffer<float, Device> powers(shape.size());
    float* out = powers.data();
    const Resident<float, Device> resident(plan.row_scales);
    const float* scales = resident.data();
    Device::for_each(shape, [=] PHASOR_PORTABLE(int row, int column) {
        const int bin = wrapped(row - shape.rows / 2, shape.rows);
        float sum = 0;
        for (int channel = 0; channel < channels; ++channel) {
            sum += lines[shape.index(bin * channels + channel, column)].norm();
        }
        out[shape.index(row, column)] = sum * scales[row];
    });
    return powers;
}

} // namespace phasor::cfar
