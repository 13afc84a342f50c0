#pragma once

#include "core/image/device_raster.hpp"
#include "core/radio/data/component.hpp"
#include "core/radio/data/samples.hpp"

namespace phasor::radio {

// What CLEAN does to whole images, for any device.

/// No two components may share a pixel.
template <class Real, class Device>
Buffer<Real, Device> model_image(std::span<const Component> components, Shape shape) {
    auto image = Buffer<Real, Device>::zeroed(shape.size());
    const Resident<Component, Device> resident(components);
    const Component* points = resident.data();
    Real* out = image.data();
    Device::for_each_index(components.size(), [=] PHASOR_PORTABLE(std::size_t index) {
        out[shape.index(points[index].pixel.row, points[index].pixel.column)] = points[index].value;
    });
    Device::wait();
    return image;
}

struct BrightPixels {
    const float* pixels;
    Shape shape;
    float least;

    template <class Emit>
    PHASOR_PORTABLE void operator()(std::size_t index, const Emit& emit) const {
        if (std::abs(pixels[index]) > least) {
            emit(Component{shape.pixel(index), pixels[index]});
        }
    }
};

template <class Device>
std::vector<Component> pixels_beyond(const Raster& raster, float least) {
    const auto image = DeviceRaster<float, Device>::from(raster);
    const float* pixels = image.data();
    const Shape shape = image.shape();
    const auto count = Device::template reduce<Count>(shape, [=] PHASOR_PORTABLE(Count & total, int row, int column) {
        total.value += std::abs(pixels[shape.index(row, column)]) > least ? 1 : 0;
    });
    Buffer<Component, Device> found(count.value);
    return found.to_host(Device::gather(shape.size(), found.data(), BrightPixels{pixels, shape, least}));
}

/// Each tile adds the stamps that reach it, so that no two threads share a pixel.
struct StampJob {
    static constexpr int side = 64;

    float* image;
    Shape shape;
    const float* stamp;
    Shape stamp_shape;
    const Component* components; ///< tile by tile
    const int* starts;

    template <class Team>
    PHASOR_PORTABLE void operator()(const Team& team, Pixel tile, float* /*scratch*/) const {
        const std::size_t place = shape.in_tiles({side, side}).index(tile.row, tile.column);
        for (int index = starts[place]; index < starts[place + 1]; ++index) {
            const Component point = components[index];
            const Pixel corner{point.pixel.row - stamp_shape.rows / 2, point.pixel.column - stamp_shape.columns / 2};
            const Pixel first{greater(corner.row, tile.row * side), greater(corner.column, tile.column * side)};
            const Shape overlap{
                lesser(corner.row + stamp_shape.rows, lesser((tile.row + 1) * side, shape.rows)) - first.row,
                lesser(corner.column + stamp_shape.columns, lesser((tile.column + 1) * side, shape.columns)) -
                    first.column};
            float* to = image + shape.index(first.row, first.column);
            const float* from = stamp + stamp_shape.index(first.row - corner.row, first.column - corner.column);
            team.for_each(overlap, [=, width = shape.columns, stamp_width = stamp_shape.columns](int row, int column) {
                (to + row * width)[column] += point.value * (from + row * stamp_width)[column];
            });
        }
    }
};

/// `background`, with a stamp added for each component.
template <class Device>
std::shared_ptr<const Raster> stamped(const Raster& background, std::span<const Component> components,
                                      const Stamp& stamp) {
    constexpr int side = StampJob::side;
    const Shape shape = background.shape();
    const Shape tiles = shape.in_tiles({side, side});
    std::vector<std::vector<Component>> by_tile(tiles.size());
    for (const Component& point : components) {
        const Pixel reach{stamp.shape.rows / 2, stamp.shape.columns / 2};
        for (int row = greater(point.pixel.row - reach.row, 0) / side;
             row <= lesser((point.pixel.row + reach.row) / side, tiles.rows - 1); ++row) {
            for (int column = greater(point.pixel.column - reach.column, 0) / side;
                 column <= lesser((point.pixel.column + reach.column) / side, tiles.columns - 1); ++column) {
                by_tile[tiles.index(row, column)].push_back(point);
            }
        }
    }
    std::vector<Component> listed;
    std::vector starts{0};
    for (const std::vector<Component>& own : by_tile) {
        listed.insert(listed.end(), own.begin(), own.end());
        starts.push_back(static_cast<int>(listed.size()));
    }

    auto image = cropped<Device>(DeviceRaster<float, Device>::from(background).data(), shape, {{}, shape});
    const Resident<Component, Device> points(listed);
    const Resident<int, Device> firsts(starts);
    const Resident<float, Device> values(stamp.values);
    Device::for_each_tile(tiles, 0,
                          StampJob{image.data(), shape, values.data(), stamp.shape, points.data(), firsts.data()});
    Device::wait();
    return make_raster(std::move(image), shape, Reading::largest);
}

/// The samples less their prediction.
template <class Device, class Real>
Buffer<Complex<float>, Device> residual_samples(const SampleView& samples, const Complex<Real>* predicted) {
    Buffer<Complex<float>, Device> residuals(samples.shape.size());
    Complex<float>* out = residuals.data();
    Device::for_each(samples.shape, [=] PHASOR_PORTABLE(int row, int channel) {
        const std::size_t index = samples.shape.index(row, channel);
        out[index].re = static_cast<float>(samples.values[index].re - predicted[index].re);
        out[index].im = static_cast<float>(samples.values[index].im - predicted[index].im);
    });
    return residuals;
}

} // namespace phasor::radio
