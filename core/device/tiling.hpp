#pragma once

#include "core/device/map_view.hpp"

namespace phasor {

/// The cells around one, in a tile's copy.
struct TileCells {
    const float* centre;
    int stride;

    PHASOR_PORTABLE float operator()(int row, int column, int lane) const {
        return centre[row * stride + column + lane];
    }
};

/// Cuts a map into tiles, each of which is copied as floats, with a halo, to where a team can read it fast.
template <class T>
struct Tiling {
    /// A group of lanes may read this far past the end of an array.
    static constexpr int overrun = 128;

    MapView<T> map;
    Pixel halo;
    Shape tile;

    /// A small map gets small tiles, so that there are enough for all of a GPU.
    static Tiling suiting(const MapView<T>& map, Pixel halo) {
        const int line_rows = map.shape.size() < 2'000'000 ? 8 : 16;
        return {map, halo, {halo.row == 0 ? line_rows : 32, halo.row == 0 ? 256 : 128}};
    }

    [[nodiscard]] PHASOR_PORTABLE Shape padded() const {
        return {tile.rows + 2 * halo.row, tile.columns + 2 * halo.column};
    }
    [[nodiscard]] PHASOR_PORTABLE std::size_t floats() const { return padded().size() + overrun; }
    [[nodiscard]] Shape tiles() const { return map.shape.in_tiles(tile); }

    /// Returns the part of the map that the tile covers.
    template <class Team>
    PHASOR_PORTABLE Region load(const Team& team, Pixel place, float* copy) const {
        const Pixel first{place.row * tile.rows, place.column * tile.columns};
        const Shape covered{lesser(tile.rows, map.shape.rows - first.row),
                            lesser(tile.columns, map.shape.columns - first.column)};
        const Shape read{covered.rows + 2 * halo.row, padded().columns};
        const Pixel corner{first.row - halo.row, first.column - halo.column};
        const MapView<T> from = map;
        if (corner.column >= 0 && corner.column + read.columns <= map.shape.columns &&
            (map.wraps || (corner.row >= 0 && corner.row + read.rows <= map.shape.rows))) {
            team.copy_rows(
                read, copy,
                [=](int row) { return from.cells + from.shape.index(from.folded(corner.row + row), corner.column); },
                [](const T& cell) { return MapView<T>::value(cell); });
        } else {
            team.for_each(read, [=](int row, int column) {
                copy[row * read.columns + column] = from.at(corner.row + row, corner.column + column);
            });
        }
        return {first, covered};
    }

    [[nodiscard]] PHASOR_PORTABLE TileCells around(const float* copy, int row, int column) const {
        return {copy + (row + halo.row) * padded().columns + column + halo.column, padded().columns};
    }
};

} // namespace phasor
