#pragma once

#include "core/base/result.hpp"

namespace phasor {

// All are atomic, keep the layer's precision, and store row 0 first.

/// A real image of the sky, with its world coordinates and header.
void write_fits(const std::filesystem::path& path, const Layer& layer);
void write_npy(const std::filesystem::path& path, const Layer& layer);
/// A complex image, with its axes.
void write_geotiff(const std::filesystem::path& path, const Layer& layer);
/// A complex image, and beside it a header whose name has ".hdr" added.
void write_envi(const std::filesystem::path& path, const Layer& layer);

} // namespace phasor
