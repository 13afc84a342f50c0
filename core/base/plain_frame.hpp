#pragma once

#include <string>

namespace phasor {

struct PlainAxis {
    std::string name;
    std::string unit;
    double first = 0; ///< at the centre of pixel 0
    double step = 1;

    [[nodiscard]] double at(double pixel) const { return first + pixel * step; }
    [[nodiscard]] double pixel(double value) const { return (value - first) / step; }
};

/// Evenly spaced axes: x along a row, and y down a column.
struct PlainFrame {
    PlainAxis x{"column", "pixels"};
    PlainAxis y{"row", "pixels"};
};

} // namespace phasor
