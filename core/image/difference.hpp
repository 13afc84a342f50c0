#pragma once

#include "core/image/layer.hpp"

namespace phasor {

/// One layer less another, pixel by pixel.
struct Difference {
    Layer layer;           ///< with no raster if their pixels do not match
    std::string summary;   ///< its statistics, or why there are none
    double relative = NAN; ///< its RMS over the reference's
};

/// Complex layers differ by their amplitude, or with `of_phase` by their phase.
Difference difference(const Layer& layer, const Layer& reference, bool of_phase);

} // namespace phasor
