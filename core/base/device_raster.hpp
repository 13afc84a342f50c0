#pragma once

#include "core/base/buffer.hpp"
#include "core/base/raster.hpp"

#include <algorithm>
#include <utility>

namespace phasor {

/// The pixels along one axis that a cell of an excerpt stands for. Each pixel belongs to at least one cell.
struct PixelSpan {
    int first;
    int last;

    PHASOR_PORTABLE PixelSpan(double origin, double step, int cell, int pixels) {
        const double start = std::floor(origin + cell * step);
        const double end = greater(std::floor(origin + (cell + 1) * step), start + 1);
        first = static_cast<int>(clamped<double>(start, 0, pixels));
        last = static_cast<int>(clamped<double>(end, 0, pixels));
    }
};

/// The value of one cell of an excerpt.
template <class Real>
PHASOR_PORTABLE float largest_in_cell(const Real* pixels, Shape shape, const Excerpt& excerpt, int row, int column) {
    constexpr Real nothing = -std::numeric_limits<Real>::infinity();
    const PixelSpan rows(excerpt.first_row, excerpt.step, row, shape.rows);
    const PixelSpan columns(excerpt.first_column, excerpt.step, column, shape.columns);
    Real largest = nothing;
    for (int y = rows.first; y < rows.last; ++y) {
        for (int x = columns.first; x < columns.last; ++x) {
            largest = greater(largest, pixels[shape.index(y, x)]); // NaN never compares greater
        }
    }
    return largest == nothing ? std::numeric_limits<float>::quiet_NaN() : static_cast<float>(largest);
}

template <class Real, class Device>
class DeviceRaster final : public Raster {
public:
    DeviceRaster(Buffer<Real, Device> pixels, Shape shape) : pixels_(std::move(pixels)), shape_(shape) {}

    [[nodiscard]] const Real* data() const { return pixels_.data(); }
    [[nodiscard]] Shape shape() const override { return shape_; }

    [[nodiscard]] Statistics statistics() const override {
        const Real* pixels = data();
        const Shape shape = shape_;
        return Device::template reduce<Statistics>(shape, [=] PHASOR_PORTABLE(Statistics & total, int row, int column) {
            const double value = pixels[shape.index(row, column)];
            if (!std::isnan(value)) {
                total.merge({value, value, {row, column}, value * value, 1});
            }
        });
    }

    [[nodiscard]] std::vector<float> read(const Excerpt& excerpt) const override {
        Buffer<float, Device> cells(excerpt.shape.size());
        float* out = cells.data();
        const Real* pixels = data();
        const Shape shape = shape_;
        Device::for_each(excerpt.shape, [=] PHASOR_PORTABLE(int row, int column) {
            out[excerpt.shape.index(row, column)] = largest_in_cell(pixels, shape, excerpt, row, column);
        });
        return cells.to_host();
    }

    [[nodiscard]] std::vector<double> values_at(std::span<const Pixel> wanted) const override {
        const Resident<Pixel, Device> resident(wanted);
        Buffer<double, Device> values(wanted.size());
        const Pixel* places = resident.data();
        double* out = values.data();
        const Real* pixels = data();
        const Shape shape = shape_;
        Device::for_each({1, static_cast<int>(wanted.size())}, [=] PHASOR_PORTABLE(int, int index) {
            out[index] = pixels[shape.index(places[index].row, places[index].column)];
        });
        return values.to_host();
    }

    [[nodiscard]] std::vector<float> sorted_sample(int most) const override {
        // An odd stride keeps the sample from lining up in a few columns.
        const std::size_t stride = divide_up<std::size_t>(shape_.size(), most) | 1U;
        Buffer<float, Device> picked(divide_up(shape_.size(), stride));
        float* out = picked.data();
        const Real* pixels = data();
        Device::for_each({1, static_cast<int>(picked.size())}, [=]
                         PHASOR_PORTABLE(int, int index) { out[index] = static_cast<float>(pixels[index * stride]); });
        std::vector<float> sample = picked.to_host();
        std::erase_if(sample, [](float value) { return std::isnan(value); });
        std::ranges::sort(sample);
        return sample;
    }

    [[nodiscard]] HostPixels to_host() const override { return pixels_.to_host(); }

private:
    Buffer<Real, Device> pixels_;
    Shape shape_;
};

} // namespace phasor
