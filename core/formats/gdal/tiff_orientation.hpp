#pragma once

#include <filesystem>

namespace phasor {

/// The orientation tag of a TIFF's first image, of which GDAL does not tell. It is 1 for rows from the top and columns
/// from the left, and for any other file.
int tiff_orientation(const std::filesystem::path& path);

} // namespace phasor
