#pragma once

#include "core/image/sky_frame.hpp"
#include "core/radio/clean/beam.hpp"

namespace phasor::radio {

struct Gaussian {
    double peak;
    ImagePoint centre;
    GaussianShape shape;
    bool has_free_shape = false; ///< or else a fit keeps it

    [[nodiscard]] double at(Pixel pixel) const {
        return peak * shape.at(pixel.column - centre.x, pixel.row - centre.y);
    }
};

using Gaussians = std::vector<Gaussian>;

double height_at(const Gaussians& sum, Pixel pixel);

/// The sum of the squared differences. Infinite unless all are positive, and fall away in all directions.
double misfit(std::span<const Component> pixels, const Gaussians& sum);

/// The least-squares fit of their sum to some pixels, from a first guess.
Gaussians fit_gaussians(std::span<const Component> pixels, Gaussians guess);

} // namespace phasor::radio
