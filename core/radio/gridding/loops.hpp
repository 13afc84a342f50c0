#pragma once

// The jobs that a back end must do with loops of its own. Beside a `Device`, its Loops class has:
//
//     static constexpr int direct_lanes;        pixels that one task of the direct sum carries
//     static constexpr int direct_tasks;        tasks that keep the device busy
//     static CostRates rates();
//     static SortOrder<Device> sort(Buffer<unsigned, Device> keys, int bins);
//     static void spread(const SpreadJob<Real>&, const Progress&);
//     static void stack(const StackJob<Real>&, const Progress&);
//     static void convolve(const ConvolveJob<Real>&, const Progress&);
//     static void resample(const ResampleJob<Real>&);
//
// and, for prediction, the transposes of the last four:
//
//     static void degrid(const DegridJob<Real>&, const Progress&);
//     static void unstack(const UnstackJob<Real>&, const Progress&);
//     static void correlate(const ConvolveJob<Real>&, const Progress&);     fills the tiles from the grid
//     static void unresample(const ResampleJob<Real>&);                     adds the image to the working one

#include "core/device/buffer.hpp"
#include "core/radio/plan/spreading.hpp"

namespace phasor::radio {

/// A stable sort's outcome. Keys equal to `bins` come last, or not at all.
template <class Device>
struct SortOrder {
    Buffer<unsigned, Device> order;
    Buffer<unsigned, Device> starts; ///< bins + 1 of them
    Buffer<unsigned, Device> keys;   ///< sorted; only where the back end's spread wants them
};

/// Adds the samples of some slabs to the planes.
template <class Real>
struct SpreadJob {
    SortedSamples sorted;
    const unsigned* keys;
    unsigned first; ///< positions in the sorted order
    unsigned last;
    const Kernel<Real>* uv_kernel;
    const Kernel<Real>* w_kernel;
    int support;
    int depth; ///< the w kernel's support
    PlaneRing<Real> planes;
};

/// Adds to the samples of some slabs what the planes hold around them.
template <class Real>
struct DegridJob : SpreadJob<Real> {
    Complex<Real>* predicted;

    /// The transpose gives the conjugate of the adjoint, which for a mirrored row is what it needs.
    PHASOR_PORTABLE void add(unsigned index, Complex<Real> transposed) const {
        const float mirror =
            this->sorted.rows[index / static_cast<unsigned>(this->sorted.samples.shape.columns)].mirror;
        predicted[index] += {transposed.re, -mirror * transposed.im};
    }
};

/// Transforms finished planes, adds them to the facet's pixels under their phase screens, and clears them.
template <class Real>
struct StackJob {
    PlaneRing<Real> planes;
    int first_plane;
    int last_plane;
    const double* plane_w;
    Facet facet;
    Real* image;
    Shape image_shape;
    bool planes_are_needed_again; ///< if not, they need not be cleared

    [[nodiscard]] PHASOR_PORTABLE static Real screened(Complex<Real> value, double w, double residual) {
        return (value * unit_phasor<Real>(-w * residual)).re;
    }
};

/// Fills planes with the transforms of the facet's pixels under their phase screens.
template <class Real>
struct UnstackJob : StackJob<Real> {
    const SortedSamples* sorted; ///< on the host; cells that none of them reaches may be left out. Null for all cells
    int depth;

    /// Pixels beyond the horizon add nothing.
    [[nodiscard]] PHASOR_PORTABLE static Complex<Real> unscreened(Real pixel, double w, double residual) {
        return unit_phasor<Real>(-w * residual) * (std::isnan(pixel) ? 0 : pixel);
    }
};

struct PlaneTile {
    int plane;
    Pixel corner;
    int support; ///< of the plane's w-kernel
};

/// Convolves tiles of finished planes with their w-kernels, adds them to one grid, and clears them.
template <class Real>
struct ConvolveJob {
    PlaneRing<Real> planes;
    const PlaneTile* tiles;
    int tile_count;
    /// One square table per plane from `first_plane` on, with the kernel at its middle and a margin of two tiles.
    const Complex<Real>* tables;
    int table_side;
    int first_plane;
    Complex<Real>* grid;

    /// The tile's output starts half a support before its corner. This is where that first cell's sum starts in the
    /// table: it reads the entry `table_offset` before here for each cell of the tile.
    [[nodiscard]] PHASOR_PORTABLE const Complex<Real>* table_origin(const PlaneTile& tile) const {
        const Shape table{table_side, table_side};
        const int first = table_side / 2 - tile.support / 2;
        return tables + (tile.plane - first_plane) * table.size() + table.index(first, first);
    }
    [[nodiscard]] PHASOR_PORTABLE int table_offset(int row, int column) const { return row * table_side + column; }

    /// The grid row or column of an output cell; kernels may be wider than the grid.
    [[nodiscard]] PHASOR_PORTABLE static int output_cell(int corner, int support, int index, int cells) {
        return wrapped((corner - support / 2 + index) % cells, cells);
    }
};

/// Interpolates the image from the working lattice, with a kernel of `max_support` taps.
template <class Real>
struct ResampleJob {
    Lattice to;
    Lattice from;
    SkySurface surface;
    const Kernel<Real>* kernel;
    Real* working;
    Real* image;
    double rows_per_m = 1 / from.step_m;
    double columns_per_l = 1 / from.step_l;

    struct Source {
        TilePosition<Real> up;
        TilePosition<Real> across;
    };

    [[nodiscard]] PHASOR_PORTABLE Source source(int row, int column) const {
        const double height = SkySurface{}.height(to.l(column), to.m(row));
        const double north = to.m(row) + surface.b * height - from.reference_m;
        const double east = to.l(column) + surface.a * height - from.reference_l;
        return {first_tap(north * rows_per_m + from.reference.row),
                first_tap(east * columns_per_l + from.reference.column)};
    }

    [[nodiscard]] PHASOR_PORTABLE static TilePosition<Real> first_tap(double position) {
        const auto cell = static_cast<int>(position);
        return {cell - (max_support / 2 - 1), static_cast<Real>(position - cell - 0.5)};
    }
};

} // namespace phasor::radio
