#pragma once
// Between GDAL's georeferencing and a frame.

#include "core/formats/gdal/gdal_files.hpp"
#include "core/image/plain_frame.hpp"

namespace phasor::gdal {

/// From well-known text. Null if that is faulty.
std::shared_ptr<void> system_from_text(const std::string& text);

/// `system` may be null.
PlainFrame map_frame(const std::array<double, 6>& transform, OGRSpatialReferenceH system);

PlainFrame frame_of(GDALDatasetH dataset);

void store_frame(GDALDatasetH dataset, PlainFrame frame);

} // namespace phasor::gdal
