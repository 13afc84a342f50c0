#pragma once

#include "core/radio/engine/job.hpp"
#include "core/radio/engine/measurements.hpp"

namespace phasor::radio {

struct Cube {
    Layer layer;
    std::vector<std::string> notes;
    ErrorSums error; ///< of all planes, before CLEAN
    double compute_milliseconds = 0;
    double check_milliseconds = 0;
};

/// Images equal groups of frequencies, each with its own weights and beam, and cleans them if that is asked for. A
/// group with no sample gives a blank plane. It leaves the last group's weights in `imager`.
Cube image_cube(const Settings& settings, const Visibilities& visibilities, Imager& imager, Progress& progress);

} // namespace phasor::radio
