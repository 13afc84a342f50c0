#pragma once

// Where a sample falls on a facet's grids, and with what value. Every back end's sort and spread use these.

#include "core/radio/data/samples.hpp"
#include "core/radio/plan/plan.hpp"

namespace phasor::radio {

/// A row as one facet sees it. Times an inverse wavelength, each field becomes what its comment says.
/// Rows with w < 0 are mirrored, which halves the planes; their samples are conjugated.
struct FacetRow {
    double across; ///< turns per pixel along l: the position on the grid, as a share of its width
    double up;     ///< the same along m
    double depth;  ///< slabs
    double phase;  ///< turns at the facet's centre
    int first_frequency;
    float mirror; ///< 1 or -1
};

PHASOR_PORTABLE inline FacetRow facet_row(const Row& row, const Facet& facet, double slabs_per_wavelength) {
    const double w = row.w - facet.surface.a * row.u - facet.surface.b * row.v;
    const double mirror = w < 0 ? -1 : 1;
    return {mirror * (row.u + w * facet.slope_l) * facet.step_l,
            mirror * (row.v + w * facet.slope_m) * facet.step_m,
            mirror * w * slabs_per_wavelength,
            mirror * (row.u * facet.l + row.v * facet.m + w * facet.height),
            row.first_frequency,
            static_cast<float>(mirror)};
}

/// One tile of one slab. A sample belongs to the tile of its kernel's first tap.
struct Bin {
    int slab;
    Pixel corner; ///< on the grid
};

/// A position along one axis of a tile.
template <class Real>
struct TilePosition {
    int cell; ///< of the first tap
    Real offset;
};

/// One axis of the uv grid. It is periodic, so a position beyond the edge wraps; at the pixels that is exact.
class GridAxis {
public:
    GridAxis(int cells, int support)
        : cells_(cells), turns_per_cell_(1.0 / cells), lead_((support / 2.0 - 1) / cells) {}

    [[nodiscard]] PHASOR_PORTABLE int tile(double turns) const {
        const int tiles = cells_ / tile_side;
        const double first_tap = turns - lead_;
        return lesser(static_cast<int>((first_tap - std::floor(first_tap)) * tiles), tiles - 1);
    }

    /// Measured from the tile, so that a sample on its edge stays inside however the sort rounded it.
    template <class Real>
    [[nodiscard]] PHASOR_PORTABLE TilePosition<Real> in_tile(double turns, int corner) const {
        constexpr double half_tile = tile_side / 2.0;
        const double from_middle = turns - lead_ - (corner + half_tile) * turns_per_cell_;
        const double position = (from_middle - std::rint(from_middle)) * cells_ + half_tile;
        const int cell = clamped(static_cast<int>(position), 0, tile_side - 1);
        return {cell, static_cast<Real>(position - cell - 0.5)};
    }

private:
    int cells_;
    double turns_per_cell_;
    double lead_; ///< from a sample back to where its first tap is counted
};

struct Binning {
    GridAxis across;
    GridAxis up;
    Shape tiles;
    int slabs;
    double first_slab = 0; ///< the depth at which it begins
    /// The depths that samples are held between. They are infinite where the slabs cover all, so that rounding at
    /// their ends moves no sample.
    double shallowest = -HUGE_VAL;
    double deepest = HUGE_VAL;

    explicit Binning(const Plan& plan)
        : across(plan.grid.columns, plan.uv_kernel.support), up(plan.grid.rows, plan.uv_kernel.support),
          tiles(plan.tiles()), slabs(plan.w.slabs) {
        if (plan.w.start) {
            first_slab = shallowest = *plan.w.start / plan.w.slab_depth;
            deepest = first_slab + slabs;
        }
    }

    [[nodiscard]] PHASOR_PORTABLE int tiles_per_slab() const { return tiles.rows * tiles.columns; }
    /// Also the key of samples that are left out.
    [[nodiscard]] PHASOR_PORTABLE int bin_count() const { return slabs * tiles_per_slab(); }

    [[nodiscard]] PHASOR_PORTABLE int key(const FacetRow& row, double scale) const {
        const auto slab = static_cast<int>(clamped<double>(row.depth * scale - first_slab, 0, slabs - 1));
        return slab * tiles_per_slab() + up.tile(row.up * scale) * tiles.columns + across.tile(row.across * scale);
    }

    [[nodiscard]] PHASOR_PORTABLE Bin bin(int key) const {
        const int tile = key % tiles_per_slab();
        return {key / tiles_per_slab(), {tile / tiles.columns * tile_side, tile % tiles.columns * tile_side}};
    }
};

/// A sample as read from memory, before any arithmetic that could be done for several at once.
template <class Real>
struct FetchedSample {
    double across;
    double up;
    double depth;
    double phase;
    Complex<Real> value; ///< weighted
};

template <class Real>
struct PlacedSample {
    TilePosition<Real> across;
    TilePosition<Real> up;
    Real depth_offset;
    Complex<Real> value;
};

/// Samples in the order of their bins.
struct SortedSamples {
    Binning binning;
    SampleView samples;
    const FacetRow* rows;
    const unsigned* order;
    const unsigned* starts; ///< where each bin begins in `order`, and where the last ends
    double lowering;        ///< of the facet's plane, in turns for each slab of depth

    /// Without `valued`, as if it were 1 with a weight of 1.
    template <class Real, bool valued = true>
    [[nodiscard]] PHASOR_PORTABLE FetchedSample<Real> fetch(unsigned index) const {
        const auto channels = static_cast<unsigned>(samples.shape.columns);
        const FacetRow& row = rows[index / channels];
        const double scale = samples.inverse_wavelengths[row.first_frequency + index % channels];
        const Complex<float> value = valued ? samples.value(index) : Complex<float>{1, 0};
        const Real weight = valued ? samples.weights[index] : 1;
        return {row.across * scale,
                row.up * scale,
                row.depth * scale,
                row.phase * scale,
                {value.re * weight, value.im * row.mirror * weight}};
    }

    template <class Real>
    [[nodiscard]] PHASOR_PORTABLE PlacedSample<Real> place(const FetchedSample<Real>& sample, const Bin& bin) const {
        // The planes undo the facet's lowering only for the depth that they see.
        const double held = clamped(sample.depth, binning.shallowest, binning.deepest);
        const double phase = sample.phase + (sample.depth - held) * lowering;
        return {binning.across.in_tile<Real>(sample.across, bin.corner.column),
                binning.up.in_tile<Real>(sample.up, bin.corner.row),
                static_cast<Real>(held - (binning.first_slab + bin.slab + 0.5)),
                sample.value * unit_phasor<Real>(-phase)};
    }

    /// Whether any sample may have reached this tile of this plane: its own samples, or those of the tiles before.
    [[nodiscard]] PHASOR_PORTABLE bool reach(int plane, int depth, int tile) const {
        const Shape tiles = binning.tiles;
        for (int slab = greater(plane - depth + 1, 0); slab <= lesser(plane, binning.slabs - 1); ++slab) {
            for (int neighbour = 0; neighbour < 4; ++neighbour) {
                const int row = wrapped(tile / tiles.columns - neighbour / 2, tiles.rows);
                const int column = wrapped(tile % tiles.columns - neighbour % 2, tiles.columns);
                const int key = slab * binning.tiles_per_slab() + row * tiles.columns + column;
                if (starts[key + 1] > starts[key]) {
                    return true;
                }
            }
        }
        return false;
    }
};

/// The uv grids of the planes in use. A plane takes the slot of one that is finished.
template <class Real>
struct PlaneRing {
    Complex<Real>* cells;
    Shape shape;
    int slots;

    [[nodiscard]] PHASOR_PORTABLE Complex<Real>* plane(int index) const {
        return cells + (index % slots) * shape.size();
    }
};

} // namespace phasor::radio
