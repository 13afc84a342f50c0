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

/// Pixels are compared by their `size`, so that only the largest pays for becoming a `value`.
template <class T>
struct PixelTraits {
    PHASOR_PORTABLE static T size(T pixel) { return pixel; }
    PHASOR_PORTABLE static T value(T size) { return size; }
};

template <>
struct PixelTraits<Complex<float>> {
    PHASOR_PORTABLE static float size(Complex<float> pixel) { return pixel.norm(); }
    PHASOR_PORTABLE static float value(float power) { return power > 1e-30F ? 10 * std::log10(power) : silence_db; }
};

template <class T>
PHASOR_PORTABLE auto value_of(T pixel) {
    return PixelTraits<T>::value(PixelTraits<T>::size(pixel));
}

template <class Device, class T>
Buffer<T, Device> cropped(const T* pixels, Shape shape, const Region& region) {
    Buffer<T, Device> part(region.shape.size());
    T* out = part.data();
    const T* corner = pixels + shape.index(region.first.row, region.first.column);
    Device::for_each(region.shape, [=] PHASOR_PORTABLE(int row, int column) {
        (out + region.shape.index(row, 0))[column] = (corner + shape.index(row, 0))[column];
    });
    return part;
}

/// The value of one cell of an excerpt.
template <class T>
PHASOR_PORTABLE float largest_in_cell(const T* pixels, Shape shape, const Excerpt& excerpt, int row, int column) {
    using Real = decltype(value_of(T{}));
    constexpr Real nothing = -std::numeric_limits<Real>::infinity();
    const PixelSpan rows(excerpt.first_row, excerpt.step, row, shape.rows);
    const PixelSpan columns(excerpt.first_column, excerpt.step, column, shape.columns);
    Real largest = nothing;
    for (int y = rows.first; y < rows.last; ++y) {
        for (int x = columns.first; x < columns.last; ++x) {
            largest = greater(largest, PixelTraits<T>::size(pixels[shape.index(y, x)])); // NaN never compares greater
        }
    }
    return largest == nothing ? std::numeric_limits<float>::quiet_NaN()
                              : static_cast<float>(PixelTraits<T>::value(largest));
}

template <class T, class Device>
class DeviceRaster final : public Raster {
public:
    DeviceRaster(Buffer<T, Device> pixels, Shape shape) : pixels_(std::move(pixels)), shape_(shape) {}

    [[nodiscard]] const T* data() const { return pixels_.data(); }
    [[nodiscard]] Shape shape() const override { return shape_; }

    [[nodiscard]] Statistics statistics() const override {
        const T* pixels = data();
        const Shape shape = shape_;
        auto found =
            Device::template reduce<Statistics>(shape, [=] PHASOR_PORTABLE(Statistics & total, int row, int column) {
                const double value = PixelTraits<T>::size(pixels[shape.index(row, column)]);
                if (!std::isnan(value)) {
                    total.merge({value, value, {row, column}, value * value, 1});
                }
            });
        if constexpr (!std::is_floating_point_v<T>) {
            found.minimum = PixelTraits<T>::value(static_cast<float>(found.minimum));
            found.maximum = PixelTraits<T>::value(static_cast<float>(found.maximum));
        }
        return found;
    }

    [[nodiscard]] std::vector<float> read(const Excerpt& excerpt) const override {
        Buffer<float, Device> cells(excerpt.shape.size());
        float* out = cells.data();
        const T* pixels = data();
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
        const T* pixels = data();
        const Shape shape = shape_;
        Device::for_each({1, static_cast<int>(wanted.size())}, [=] PHASOR_PORTABLE(int, int index) {
            out[index] = value_of(pixels[shape.index(places[index].row, places[index].column)]);
        });
        return values.to_host();
    }

    [[nodiscard]] std::vector<float> sorted_sample(int most) const override {
        // An odd stride keeps the sample from lining up in a few columns.
        const std::size_t stride = divide_up<std::size_t>(shape_.size(), most) | 1U;
        Buffer<float, Device> picked(divide_up(shape_.size(), stride));
        float* out = picked.data();
        const T* pixels = data();
        Device::for_each({1, static_cast<int>(picked.size())}, [=] PHASOR_PORTABLE(int, int index) {
            out[index] = static_cast<float>(value_of(pixels[index * stride]));
        });
        std::vector<float> sample = picked.to_host();
        std::erase_if(sample, [](float value) { return std::isnan(value); });
        std::ranges::sort(sample);
        return sample;
    }

    [[nodiscard]] HostPixels crop(const Region& region) const override {
        return cropped<Device>(data(), shape_, region).to_host();
    }
    [[nodiscard]] HostPixels to_host() const override { return pixels_.to_host(); }

private:
    Buffer<T, Device> pixels_;
    Shape shape_;
};

} // namespace phasor
