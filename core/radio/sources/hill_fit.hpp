#pragma once

#include "core/radio/sources/gaussian_fit.hpp"

namespace phasor::radio {

/// How far a fit may be from its pixels: this share of its peak or flux, and so many deviations.
inline constexpr double misfit_share = 0.1;
inline constexpr double misfit_deviations = 2.5;

/// What a source is judged by.
struct Yardstick {
    GaussianShape beam;
    double noise;
    double least_peak;

    /// In pixels, and never so few that a pixel has no neighbours within it.
    [[nodiscard]] double beam_width() const { return greater(beam.widths(1).value_or(Beam{}).major, 1.5); }
};

// A hill's pixels begin with its summit.

Gaussian point_at(const Component& summit, const GaussianShape& beam);

/// A free shape costs accuracy, so it is kept only where it is clearly larger than the beam.
Gaussian fit_one(std::span<const Component> hill, const Yardstick& yardstick);

/// Two where they are distinct and fit far better: a neighbour on the slope, or a core and its halo.
Gaussians fit_one_or_two(std::span<const Component> hill, const Yardstick& yardstick);

/// They must be centred among the pixels, meet the summit, and follow the pixels under them.
bool agrees_with(std::span<const Component> hill, const Gaussians& fits, double noise);

} // namespace phasor::radio
