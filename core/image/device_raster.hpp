#pragma once

#include "core/base/error.hpp"
#include "core/device/buffer.hpp"
#include "core/device/radix_sort.hpp"
#include "core/device/scratch.hpp"
#include "core/image/overview.hpp"
#include "core/image/pixel_reader.hpp"

#include <algorithm>
#include <utility>

namespace phasor {

/// Copies a block of `size` between two arrays, each given by the block's first element and its own row length.
template <class Device, class T>
void copy_block(T* to, int to_columns, const T* from, int from_columns, Shape size) {
    Device::for_each(size, [=] PHASOR_PORTABLE(int row, int column) {
        (to + Shape{0, to_columns}.index(row, 0))[column] = (from + Shape{0, from_columns}.index(row, 0))[column];
    });
}

template <class Device, class T>
Buffer<T, Device> cropped(const T* pixels, Shape shape, const Region& region) {
    Buffer<T, Device> part(region.shape.size());
    copy_block<Device>(part.data(), region.shape.columns, pixels + shape.index(region.first.row, region.first.column),
                       shape.columns, region.shape);
    return part;
}

/// A device's `reduce`, with `body(total, first, count)` for runs of elements, which on the CPU fill its vectors.
template <class Device, class Total, class Body>
Total reduce_runs(Shape shape, Body body) {
    constexpr int run = Device::reduction_run;
    const Shape runs{shape.rows, divide_up(shape.columns, run)};
    return Device::template reduce<Total>(
        runs,
        [=] PHASOR_PORTABLE(Total & total, int row, int index) {
            body(total, shape.index(row, index * run), run == 1 ? 1 : lesser(run, shape.columns - index * run));
        },
        run);
}

template <class T>
std::vector<T> converted(HostPixels pixels) {
    return std::visit(
        []<class From>(std::vector<From>& values) -> std::vector<T> {
            if constexpr (std::is_same_v<From, T>) {
                return std::move(values);
            } else if constexpr (std::is_arithmetic_v<From> && std::is_arithmetic_v<T>) {
                return {values.begin(), values.end()};
            } else {
                throw Error("one image is complex and the other is real");
            }
        },
        pixels);
}

template <class T, class Device>
class DeviceRaster final : public Raster {
    using Reader = PixelReader<T>;
    using Shared = std::shared_ptr<const Buffer<T, Device>>;

public:
    /// The buffer may be longer than the image.
    DeviceRaster(Buffer<T, Device> pixels, Shape shape,
                 Reading reading = Reader::is_complex ? Reading::decibels : Reading::largest)
        : DeviceRaster(std::make_shared<const Buffer<T, Device>>(std::move(pixels)), shape, reading) {}

    DeviceRaster(Shared pixels, Shape shape, Reading reading)
        : buffer_(std::move(pixels)), reader_{buffer_->data(), shape, reading} {}

    [[nodiscard]] const T* data() const { return reader_.pixels; }
    [[nodiscard]] Reader pixels() const { return reader_; }
    [[nodiscard]] Shape shape() const override { return reader_.shape; }
    [[nodiscard]] bool is_complex() const override { return Reader::is_complex; }

    [[nodiscard]] std::shared_ptr<const Raster> read_as(Reading reading) const override {
        return std::make_shared<DeviceRaster>(buffer_, shape(), reading);
    }

    [[nodiscard]] Statistics statistics() const override {
        const Reader reader = reader_;
        auto found = reduce_runs<Device, Statistics>(
            shape(), [=]
            PHASOR_PORTABLE(Statistics & total, std::size_t first, int count) { reader.add_run(total, first, count); });
        found.minimum = reader.shown(static_cast<typename Reader::Real>(found.minimum));
        found.maximum = reader.shown(static_cast<typename Reader::Real>(found.maximum));
        return found;
    }

    /// Any raster as one of this type on this device. It copies only what is elsewhere, or in another precision.
    [[nodiscard]] static DeviceRaster from(const Raster& other) {
        if (const auto* same = dynamic_cast<const DeviceRaster*>(&other)) {
            return *same;
        }
        return {Buffer<T, Device>::copy_of(converted<T>(other.to_host())), other.shape()};
    }

    [[nodiscard]] std::shared_ptr<const Raster> minus(const Raster& other) const override {
        const DeviceRaster beside = from(other);
        const Reader mine = reader_;
        const Reader theirs{beside.data(), mine.shape, mine.reading};
        Buffer<float, Device> gaps(shape().size());
        float* out = gaps.data();
        Device::for_each(shape(), [=] PHASOR_PORTABLE(int row, int column) {
            const std::size_t index = mine.shape.index(row, column);
            const auto gap = static_cast<float>(mine.value(index) - theirs.value(index));
            constexpr auto cycle = static_cast<float>(2 * pi);
            out[index] = mine.reading == Reading::phase ? gap - cycle * std::rint(gap / cycle) : gap;
        });
        Device::wait();
        return std::make_shared<DeviceRaster<float, Device>>(std::move(gaps), shape(), Reading::extreme);
    }

    [[nodiscard]] std::vector<float> read(const Excerpt& excerpt) const override {
        if constexpr (Device::reads_host_memory) { // a GPU reads a whole image within a frame
            if (auto cells = overview_->read(reader_, excerpt)) {
                return *std::move(cells);
            }
        }
        return read_cells<Device>(reader_, excerpt);
    }

    [[nodiscard]] std::vector<double> values_at(std::span<const Pixel> wanted) const override {
        const Resident<Pixel, Device> resident(wanted);
        Buffer<double, Device> values(wanted.size());
        const Pixel* places = resident.data();
        double* out = values.data();
        const Reader reader = reader_;
        Device::for_each_index(wanted.size(), [=] PHASOR_PORTABLE(std::size_t index) {
            out[index] = reader.value(reader.shape.index(places[index].row, places[index].column));
        });
        return values.to_host();
    }

    [[nodiscard]] std::vector<float> sorted_sample(int most) const override {
        // An odd stride keeps the sample from lining up in a few columns.
        const std::size_t stride = divide_up<std::size_t>(shape().size(), most) | 1U;
        Buffer<float, Device> picked(divide_up(shape().size(), stride));
        float* out = picked.data();
        const Reader reader = reader_;
        Device::for_each_index(picked.size(), [=] PHASOR_PORTABLE(std::size_t index) {
            out[index] = static_cast<float>(reader.value(index * stride));
        });
        std::vector<float> sample = picked.to_host();
        std::erase_if(sample, [](float value) { return std::isnan(value); });
        radix_sort(sample);
        return sample;
    }

    [[nodiscard]] HostPixels crop(const Region& region) const override {
        return cropped<Device>(data(), shape(), region).to_host();
    }

    [[nodiscard]] HostPixels to_host() const override { return buffer_->to_host(shape().size()); }

private:
    Shared buffer_;
    Reader reader_;
    std::shared_ptr<Overview> overview_ = Device::reads_host_memory ? std::make_shared<Overview>() : nullptr;
};

template <class T, class Device>
std::shared_ptr<const DeviceRaster<T, Device>> make_raster(Buffer<T, Device> pixels, Shape shape, Reading reading) {
    return std::make_shared<DeviceRaster<T, Device>>(std::move(pixels), shape, reading);
}

/// For a whole result, which on the host may have to lie on disk.
template <class T, class Device>
Buffer<T, Device> result_buffer(std::size_t size) {
    if constexpr (Device::reads_host_memory) {
        return host_buffer<T>(size);
    } else {
        return Buffer<T, Device>(size);
    }
}

/// A raster of `value(row, column)`.
template <class T, class Device, class Function>
std::shared_ptr<const DeviceRaster<T, Device>> raster_of(Shape shape, Reading reading, Function value) {
    auto pixels = result_buffer<T, Device>(shape.size());
    T* out = pixels.data();
    Device::for_each(shape,
                     [=] PHASOR_PORTABLE(int row, int column) { out[shape.index(row, column)] = value(row, column); });
    return make_raster(std::move(pixels), shape, reading);
}

/// The pixels of a raster that is known to have this type and device.
template <class T, class Device>
const T* pixels_in(const Raster& raster) {
    return dynamic_cast<const DeviceRaster<T, Device>&>(raster).data();
}

} // namespace phasor
