#pragma once

#include "core/base/shape.hpp"

#include <span>

namespace phasor {

/// Of two images, both divided by the reference's peak.
struct Similarity {
    double mse;
    double psnr_db;
    double ssim; ///< the mean over all 7 x 7 windows, with Wang's constants
};

Similarity similarity(std::span<const float> image, std::span<const float> reference, Shape shape);

} // namespace phasor
