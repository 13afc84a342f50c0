#pragma once

// The sky as the gridder sees it. With w = a u + b v + w', a sample's phase is
//
//     u l + v m + w (n - 1)  =  u l' + v m' + w' (n - 1),      l' = l + a (n - 1),   m' = m + b (n - 1).
//
// So imaging on (l', m') leaves only w', which for a snapshot is a hundredth of w. With a = b = 0 nothing changes.

#include "core/base/shape.hpp"

namespace phasor::radio {

/// n - 1 as a function of (l', m').
struct SkySurface {
    double a = 0;
    double b = 0;

    /// (n - a l - b m)^2: positive above the plane's horizon.
    [[nodiscard]] PHASOR_PORTABLE double clearance(double l, double m) const {
        const double along = 1 - a * l - b * m;
        return along * along - (1 + a * a + b * b) * (l * l + m * m);
    }
    /// In a form that keeps its digits in narrow fields. Beyond the horizon it is finite and means nothing.
    [[nodiscard]] PHASOR_PORTABLE double height(double l, double m) const {
        return -(l * l + m * m) / (1 - a * l - b * m + std::sqrt(greater(clearance(l, m), 0.0)));
    }
    [[nodiscard]] double slope_l(double l, double m) const {
        return (a * height(l, m) - l) / std::sqrt(clearance(l, m));
    }
    [[nodiscard]] double slope_m(double l, double m) const {
        return (b * height(l, m) - m) / std::sqrt(clearance(l, m));
    }
};

/// Pixels evenly spaced in direction cosines.
struct Lattice {
    Shape shape;
    Pixel reference;
    double reference_l = 0;
    double reference_m = 0;
    double step_l = 0; ///< per column
    double step_m = 0; ///< per row

    [[nodiscard]] PHASOR_PORTABLE double l(double column) const {
        return reference_l + (column - reference.column) * step_l;
    }
    [[nodiscard]] PHASOR_PORTABLE double m(double row) const { return reference_m + (row - reference.row) * step_m; }
};

/// The user's image: east to the left, and the phase centre on pixel size / 2.
inline Lattice image_lattice(int size, double cell) {
    return {.shape = {size, size}, .reference = {size / 2, size / 2}, .step_l = -cell, .step_m = cell};
}

/// A rectangle of a lattice, with a plane that follows the sky's surface over it. That plane moves into each
/// sample's phase and uv position; only the residual needs w-planes.
struct Facet {
    Region region;
    Pixel centre;
    SkySurface surface;
    double l = 0; ///< of the centre
    double m = 0;
    double step_l = 0;
    double step_m = 0;
    double height = 0; ///< of the plane, at the centre
    double slope_l = 0;
    double slope_m = 0;
    double reach = 0;    ///< the largest |residual|
    double lowering = 0; ///< of the plane, below the one that touches the surface
    bool visible = true; ///< false if it lies beyond the horizon

    /// At an offset in pixels from the centre.
    [[nodiscard]] PHASOR_PORTABLE double residual(double rows, double columns) const {
        const double east = columns * step_l;
        const double north = rows * step_m;
        return surface.height(l + east, m + north) - height - slope_l * east - slope_m * north;
    }
};

} // namespace phasor::radio
