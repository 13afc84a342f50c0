#pragma once

#include "core/base/shape.hpp"

namespace phasor::cfar {

/// Reference cells in a straight line, as offsets from the cell under test.
struct Run {
    Pixel first;
    Pixel step;
    int length;
};

/// Where a cell's reference cells lie: on a lattice around it, outside a guard box.
struct Stencil {
    // In steps of the lattice, to each side.
    Pixel guard;
    Pixel reach;
    Pixel spacing{1, 1};
    bool wraps = true; ///< the rows do, as Doppler does; the columns never

    [[nodiscard]] PHASOR_PORTABLE int cells() const {
        return (2 * reach.row + 1) * (2 * reach.column + 1) - (2 * guard.row + 1) * (2 * guard.column + 1);
    }

    [[nodiscard]] PHASOR_PORTABLE Pixel halo() const {
        return {reach.row * spacing.row, reach.column * spacing.column};
    }

    /// The reference cells that are common to an odd number of neighbours in a row, about the middle one.
    [[nodiscard]] PHASOR_PORTABLE Stencil shared_by(int neighbours) const {
        return {{guard.row, guard.column + neighbours / 2}, {reach.row, reach.column - neighbours / 2}, spacing, wraps};
    }

    /// Calls `visit(run)` until it returns false.
    template <class Visit>
    PHASOR_PORTABLE void for_each_run(Visit visit) const {
        const bool upright = reach.column == 0;
        const Pixel step = upright ? Pixel{spacing.row, 0} : Pixel{0, spacing.column};
        const int outer = upright ? reach.row : reach.column;
        const int inner = upright ? guard.row : guard.column;
        const int lines = upright ? 0 : reach.row;
        for (int line = -lines; line <= lines; ++line) {
            const bool guarded = line >= -guard.row && line <= guard.row;
            for (int side = 0; side <= (guarded ? 1 : 0); ++side) {
                const int start = side == 0 ? -outer : inner + 1;
                if (!visit(Run{{line * spacing.row + start * step.row, start * step.column},
                               step,
                               guarded ? outer - inner : 2 * outer + 1})) {
                    return;
                }
            }
        }
    }

    /// Calls `visit(row, column)` with every reference cell's offset.
    template <class Visit>
    PHASOR_PORTABLE void for_each_cell(Visit visit) const {
        for_each_run([&](const Run& run) {
            for (int i = 0; i < run.length; ++i) {
                visit(run.first.row + i * run.step.row, run.first.column + i * run.step.column);
            }
            return true;
        });
    }
};

/// For GO and SO: the half that is nearer in range, with what lies straight below the cell.
PHASOR_PORTABLE inline bool in_near_half(int row, int column) {
    return column < 0 || (column == 0 && row < 0);
}

} // namespace phasor::cfar
