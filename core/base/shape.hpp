#pragma once

#include "core/base/portable.hpp"

#include <cstddef>

namespace phasor {

/// The size of a row-major array.
struct Shape {
    int rows = 0;
    int columns = 0;

    [[nodiscard]] PHASOR_PORTABLE std::size_t size() const { return index(rows, 0); }
    [[nodiscard]] PHASOR_PORTABLE std::size_t index(int row, int column) const {
        return static_cast<std::size_t>(row) * static_cast<std::size_t>(columns) + static_cast<std::size_t>(column);
    }
    bool operator==(const Shape&) const = default;
};

struct Pixel {
    int row = 0;
    int column = 0;

    bool operator==(const Pixel&) const = default;
};

/// A rectangle of pixels.
struct Region {
    Pixel first;
    Shape shape;

    bool operator==(const Region&) const = default;
};

} // namespace phasor
