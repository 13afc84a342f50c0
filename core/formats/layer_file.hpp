#pragma once

#include "core/base/result.hpp"

namespace phasor {

// All are atomic, keep the layer's precision, and store row 0 first.

/// A real image of the sky, with its world coordinates and header.
void write_fits(const std::filesystem::path& path, const Layer& layer);
void write_npy(const std::filesystem::path& path, const Layer& layer);
/// With its axes, or its place on a map.
void write_geotiff(const std::filesystem::path& path, const Layer& layer);
/// The pixels, and beside them a header whose name has ".hdr" added.
void write_envi(const std::filesystem::path& path, const Layer& layer);

/// Of a cube, one plane after another.
inline HostPixels all_pixels(const Layer& layer) {
    if (!layer.planes) {
        return layer.raster->to_host();
    }
    std::vector<float> pixels;
    for (const Layer& plane : *layer.planes) {
        const std::vector<float> own = plane.raster->read({plane.raster->shape()});
        pixels.insert(pixels.end(), own.begin(), own.end());
    }
    return pixels;
}

inline std::string_view bytes_of(const HostPixels& pixels) {
    return std::visit(
        [](const auto& values) {
            return std::string_view(reinterpret_cast<const char*>(values.data()), values.size() * sizeof(values[0]));
        },
        pixels);
}

} // namespace phasor
