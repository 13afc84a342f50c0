#pragma once

#include "core/base/sky_frame.hpp"
#include "core/radio/beam.hpp"

namespace phasor::radio {

struct Gaussian {
    double peak;
    ImagePoint centre;
    GaussianShape shape;
};

/// The least-squares fit to some pixels, from a first guess. It keeps the guess's shape unless `frees_shape`.
Gaussian fit_gaussian(std::span<const Component> pixels, Gaussian guess, bool frees_shape);

} // namespace phasor::radio
