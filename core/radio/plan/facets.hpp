#pragma once

#include "core/radio/data/geometry.hpp"

#include <array>
#include <vector>

namespace phasor::radio {

/// Cuts a lattice into `per_side` x `per_side` facets, whose planes touch the surface.
std::vector<Facet> lay_out_facets(const Lattice& lattice, const SkySurface& surface, int per_side);

/// The largest.
double reach_of(const std::vector<Facet>& facets);

/// Lowers each plane until its residual reaches equally far to both sides, which halves the w-planes needed.
void lower_each(std::vector<Facet>& facets);
/// Lowers all as far as the deepest needs, which puts every facet's centre at the edge of the w-kernel's band.
void lower_alike(std::vector<Facet>& facets);

/// The facet that the classic scheme computes all its kernels for: one at the middle of the image.
Facet central_facet(const Lattice& lattice);

/// How fast the residual changes, per pixel, at worst over a grid of this shape around the facet's centre.
/// Infinite if that grid reaches the horizon.
double steepest_residual(const Facet& facet, Shape grid);

struct Corner {
    double l;
    double m;
};

std::array<Corner, 4> corners_of(const Lattice& lattice, const Region& region);

} // namespace phasor::radio
