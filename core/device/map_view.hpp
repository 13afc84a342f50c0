#pragma once

#include "core/base/shape.hpp"

namespace phasor {

/// A map of real cells, or of complex ones that read as their power, in some device's memory.
template <class T>
struct MapView {
    const T* cells;
    Shape shape;
    bool wraps;

    [[nodiscard]] PHASOR_PORTABLE static float value(const T& cell) {
        if constexpr (std::is_same_v<T, float>) {
            return cell;
        } else {
            return cell.norm();
        }
    }

    PHASOR_PORTABLE float operator()(int row, int column) const { return value(cells[shape.index(row, column)]); }

    /// The map's row for one that is less than a period outside it; outside it still, if the rows do not wrap.
    [[nodiscard]] PHASOR_PORTABLE int folded(int row) const {
        return !wraps ? row : row < 0 ? row + shape.rows : row >= shape.rows ? row - shape.rows : row;
    }

    /// NaN outside the map.
    [[nodiscard]] PHASOR_PORTABLE float at(int row, int column) const {
        row = folded(row);
        return shape.holds(row, column) ? value(cells[shape.index(row, column)]) : no_value;
    }
};

/// The cells around one.
template <class T>
struct MapCells {
    MapView<T> map;
    Pixel centre;

    PHASOR_PORTABLE float operator()(int row, int column, int lane) const {
        return map.at(centre.row + row, centre.column + column + lane);
    }
};

} // namespace phasor
