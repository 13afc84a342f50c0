#pragma once

// Writes layers for the next tool.

#include "core/image/layer.hpp"

#include <filesystem>
#include <functional>

namespace phasor {

// All are atomic, keep the layer's precision, and store row 0 first.

/// A real image of the sky, with its world coordinates and header.
void write_fits(const std::filesystem::path& path, const Layer& layer);
void write_npy(const std::filesystem::path& path, const Layer& layer);
/// With its axes, or its place on a map.
void write_geotiff(const std::filesystem::path& path, const Layer& layer);
/// The pixels, and beside them a header whose name has ".hdr" added.
void write_envi(const std::filesystem::path& path, const Layer& layer);

/// The place of a layer's type among those of HostPixels. A cube's planes are floats.
std::size_t pixel_type(const Layer& layer);
inline constexpr std::size_t float_pixels = 0;

/// Calls `take(region, pixels)` for a few rows at a time, so that a layer larger than memory can be written. A cube's
/// planes come one after another.
void for_each_band(const Layer& layer, const std::function<void(const Region&, HostPixels&)>& take);

/// The bands as they lie in memory.
void write_pixels(std::ostream& file, const Layer& layer);

inline void* data_of(HostPixels& pixels) {
    return std::visit([](auto& values) -> void* { return values.data(); }, pixels);
}

} // namespace phasor
