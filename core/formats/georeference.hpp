#pragma once

#include "core/base/plain_frame.hpp"
#include "core/base/shape.hpp"

namespace phasor {

/// With the columns and rows that they have in the raster as it is now sampled.
std::vector<ControlPoint> own_control_points(const Georeference& map);

enum class Alignment : std::uint8_t { same, rows_reversed, different };

/// How two rasters of one shape lie on each other. They count as the same unless both are on a map.
Alignment alignment(const PlainFrame& first, const PlainFrame& second, Shape shape);

} // namespace phasor
