#pragma once

#include "core/base/portable.hpp"

#include <cstddef>

namespace phasor {

struct Pixel {
    int row = 0;
    int column = 0;

    bool operator==(const Pixel&) const = default;
};

/// The size of a row-major array.
struct Shape {
    int rows = 0;
    int columns = 0;

    [[nodiscard]] PHASOR_PORTABLE std::size_t size() const { return index(rows, 0); }
    [[nodiscard]] PHASOR_PORTABLE std::size_t index(int row, int column) const {
        return static_cast<std::size_t>(row) * static_cast<std::size_t>(columns) + static_cast<std::size_t>(column);
    }
    [[nodiscard]] PHASOR_PORTABLE Pixel pixel(std::size_t index) const {
        return {static_cast<int>(index / columns), static_cast<int>(index % columns)};
    }
    [[nodiscard]] PHASOR_PORTABLE bool holds(int row, int column) const {
        return row >= 0 && row < rows && column >= 0 && column < columns;
    }
    /// How many tiles cover it.
    [[nodiscard]] PHASOR_PORTABLE Shape in_tiles(Shape tile) const {
        return {divide_up(rows, tile.rows), divide_up(columns, tile.columns)};
    }
    bool operator==(const Shape&) const = default;
};

/// A rectangle of pixels.
struct Region {
    Pixel first;
    Shape shape;

    bool operator==(const Region&) const = default;
};

} // namespace phasor
