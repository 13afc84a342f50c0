#pragma once

#include "core/base/progress.hpp"
#include "core/radio/data/component.hpp"

namespace phasor::radio {

struct Psf {
    std::vector<float> values;
    Shape shape;
    Pixel centre;
};

struct MinorRules {
    float gain;
    float floor; ///< it stops when no pixel is above this in size
    int most_iterations;
};

struct MinorCycle {
    std::vector<Component> found; ///< one for each pixel that it took flux from
    int iterations = 0;
};

/// Hogbom's loop on a list of the residual's pixels alone, which it updates. The PSF is taken as zero beyond its image.
MinorCycle minor_cycle(std::vector<Component>& pixels, const Psf& psf, MinorRules rules, const Progress& progress);

} // namespace phasor::radio
