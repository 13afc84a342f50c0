#pragma once

#include "core/radio/sources/gaussian_fit.hpp"

namespace phasor::radio {

struct FoundSource {
    enum class Kind : std::uint8_t {
        point,    ///< with the beam's shape
        resolved, ///< a Gaussian that is larger than the beam
        extended  ///< no Gaussian: its brightest pixel, its centroid and its second moments
    };

    Kind kind;
    Gaussian fit;
    double flux;
    double noise;
    double beams_summed = 0; ///< the area that an extended source's flux is the sum of
};

} // namespace phasor::radio
