#include "core/radio/plan/facets.hpp"

#include <algorithm>

namespace phasor::radio {
namespace {

Facet make_facet(const Lattice& lattice, const SkySurface& surface, const Region& region) {
    const Pixel centre{region.first.row + region.shape.rows / 2, region.first.column + region.shape.columns / 2};
    Facet facet{.region = region,
                .centre = centre,
                .surface = surface,
                .l = lattice.l(centre.column),
                .m = lattice.m(centre.row),
                .step_l = lattice.step_l,
                .step_m = lattice.step_m};
    const auto corners = corners_of(lattice, region);
    const auto is_above_horizon = [&](Corner corner) { return surface.clearance(corner.l, corner.m) > 0; };

    // The surface is concave: it lies below its tangent plane, and furthest below at a corner.
    double depth = 0;
    if (std::ranges::all_of(corners, is_above_horizon)) {
        facet.height = surface.height(facet.l, facet.m);
        facet.slope_l = surface.slope_l(facet.l, facet.m);
        facet.slope_m = surface.slope_m(facet.l, facet.m);
        for (const Corner corner : corners) {
            depth = greater(depth,
                            -facet.residual((corner.m - facet.m) / facet.step_m, (corner.l - facet.l) / facet.step_l));
        }
    } else {
        // The slope is infinite at the horizon, so such a facet takes a level plane through its highest point.
        const auto nearest_zero = [](double a, double b) { return clamped(0.0, lesser(a, b), greater(a, b)); };
        const Corner top{nearest_zero(corners[0].l, corners[3].l), nearest_zero(corners[0].m, corners[3].m)};
        facet.visible = is_above_horizon(top);
        facet.height = surface.height(top.l, top.m);
        depth = facet.visible ? facet.height + 1 : 0;
    }
    facet.reach = depth;
    return facet;
}

void lower(Facet& facet, double by) {
    facet.height -= by;
    facet.lowering += by;
    facet.reach = greater(by, facet.reach - by);
}

} // namespace

std::array<Corner, 4> corners_of(const Lattice& lattice, const Region& region) {
    const double left = lattice.l(region.first.column);
    const double right = lattice.l(region.first.column + region.shape.columns - 1);
    const double bottom = lattice.m(region.first.row);
    const double top = lattice.m(region.first.row + region.shape.rows - 1);
    return {{{left, bottom}, {right, bottom}, {left, top}, {right, top}}};
}

std::vector<Facet> lay_out_facets(const Lattice& lattice, const SkySurface& surface, int per_side) {
    std::vector<Facet> facets;
    const auto edge = [&](int index) {
        return Pixel{index * lattice.shape.rows / per_side, index * lattice.shape.columns / per_side};
    };
    for (int row = 0; row < per_side; ++row) {
        for (int column = 0; column < per_side; ++column) {
            const Pixel first{edge(row).row, edge(column).column};
            const Shape shape{edge(row + 1).row - first.row, edge(column + 1).column - first.column};
            facets.push_back(make_facet(lattice, surface, {first, shape}));
        }
    }
    return facets;
}

double reach_of(const std::vector<Facet>& facets) {
    return std::ranges::max(facets, {}, &Facet::reach).reach;
}

void lower_each(std::vector<Facet>& facets) {
    for (Facet& facet : facets) {
        lower(facet, facet.reach / 2);
    }
}

void lower_alike(std::vector<Facet>& facets) {
    const double half = reach_of(facets) / 2;
    for (Facet& facet : facets) {
        lower(facet, half);
    }
}

Facet central_facet(const Lattice& lattice) {
    return make_facet(lattice, {}, {lattice.reference, {1, 1}});
}

double steepest_residual(const Facet& facet, Shape grid) {
    double steepest = 0;
    for (const double across : {-0.5, 0.5}) {
        for (const double up : {-0.5, 0.5}) {
            const double l = facet.l + across * grid.columns * facet.step_l;
            const double m = facet.m + up * grid.rows * facet.step_m;
            if (facet.surface.clearance(l, m) <= 0) {
                return HUGE_VAL;
            }
            steepest = std::max({steepest, std::abs((facet.surface.slope_l(l, m) - facet.slope_l) * facet.step_l),
                                 std::abs((facet.surface.slope_m(l, m) - facet.slope_m) * facet.step_m)});
        }
    }
    return steepest;
}

} // namespace phasor::radio
