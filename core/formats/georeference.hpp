#pragma once

#include "core/base/shape.hpp"
#include "core/image/plain_frame.hpp"

namespace phasor {

/// With the columns and rows that they have in the raster as it is now sampled.
std::vector<ControlPoint> own_control_points(const Georeference& map);

/// How a raster must be turned to lie as another does. It is transposed first.
struct Alignment {
    bool is_transposed = false;
    bool rows_reversed = false;
    bool columns_reversed = false;
    bool lies_elsewhere = false; ///< even then

    [[nodiscard]] bool is_turned() const { return is_transposed || rows_reversed || columns_reversed; }
};

/// Of the second to the first, which has this shape. They lie alike unless both are on a map.
Alignment alignment(const PlainFrame& first, const PlainFrame& second, Shape shape);

} // namespace phasor
