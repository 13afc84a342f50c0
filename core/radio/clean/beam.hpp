#pragma once

#include "core/radio/data/component.hpp"
#include "core/radio/data/geometry.hpp"

#include <optional>
#include <span>

namespace phasor::radio {

/// Full widths at half maximum, and the major axis's angle from north through east. Radians.
struct Beam {
    double major;
    double minor;
    double position_angle;
};

/// The Gaussian that best fits the PSF's main lobe above half power. Empty if that lobe reaches the image's edge.
std::optional<Beam> fit_beam(std::span<const float> psf, const Lattice& lattice);

/// exp(-(xx dx^2 + 2 xy dx dy + yy dy^2)), for offsets in columns and rows.
struct GaussianShape {
    double xx;
    double xy;
    double yy;

    [[nodiscard]] double at(double dx, double dy) const {
        return std::exp(-(xx * dx * dx + 2 * xy * dx * dy + yy * dy * dy));
    }
    [[nodiscard]] double area() const { return pi / std::sqrt(xx * yy - xy * xy); }
    /// Empty unless it falls away in all directions.
    [[nodiscard]] std::optional<Beam> widths(double cell) const;
};

GaussianShape shape_of(const Beam& beam, double cell);

/// With a peak of 1.
Stamp beam_stamp(const Beam& beam, const Lattice& lattice);

} // namespace phasor::radio
