#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

namespace phasor {

struct PlainAxis {
    std::string name;
    std::string unit;
    double first = 0; ///< at the centre of pixel 0
    double step = 1;

    [[nodiscard]] double at(double pixel) const { return first + pixel * step; }
    [[nodiscard]] double pixel(double value) const { return (value - first) / step; }
    /// Enough to show a tenth of a pixel.
    [[nodiscard]] int decimals() const;
};

/// Ties a point of a raster, counted from its corner, to the ground.
struct ControlPoint {
    double column = 0;
    double row = 0;
    std::array<double, 3> place{}; ///< x, y and height
};

/// Where a raster lies on a map, as GDAL states it.
struct Georeference {
    std::array<double, 6> transform;
    std::string system; ///< as WKT; may be empty
    /// If there are any, `transform` leads only to their columns and rows, and so follows a change of sampling.
    std::vector<ControlPoint> control_points;
};

/// Evenly spaced axes: x along a row, and y down a column.
struct PlainFrame {
    PlainAxis x{"column", "pixels"};
    PlainAxis y{"row", "pixels"};
    std::optional<Georeference> map; ///< the axes are the map's own, unless it is rotated
};

} // namespace phasor
