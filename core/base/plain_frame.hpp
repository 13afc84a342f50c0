#pragma once

#include <array>
#include <optional>
#include <string>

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

/// Where a raster lies on a map, as GDAL states it.
struct Georeference {
    std::array<double, 6> transform;
    std::string system; ///< as WKT; may be empty
};

/// Evenly spaced axes: x along a row, and y down a column.
struct PlainFrame {
    PlainAxis x{"column", "pixels"};
    PlainAxis y{"row", "pixels"};
    std::optional<Georeference> map; ///< the axes are the map's own, unless it is rotated
};

} // namespace phasor
