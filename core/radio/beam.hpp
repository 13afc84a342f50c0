#pragma once

#include "core/radio/geometry.hpp"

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

} // namespace phasor::radio
