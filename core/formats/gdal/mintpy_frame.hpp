#pragma once

#include "core/base/shape.hpp"
#include "core/formats/gdal/gdal_files.hpp"
#include "core/image/plain_frame.hpp"

namespace phasor::gdal {

/// From the attributes X_FIRST, X_STEP and the like, with which MintPy places all the arrays of a file. It has no map
/// if there are none, and a note tells what is not applied.
PlainFrame mintpy_frame(GDALGroupH root, Shape shape, std::vector<std::string>& notes);

} // namespace phasor::gdal
