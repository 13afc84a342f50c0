#pragma once

#include "core/radio/clean.hpp"

namespace phasor::radio {

/// Images equal groups of channels, each with its own weights and beam, and cleans them if that is asked for. A group
/// with no sample gives a blank plane. It leaves the last group's weights in `imager`.
Layer image_cube(const Settings& settings, const Visibilities& visibilities, Imager& imager,
                 std::vector<std::string>& notes, Progress& progress);

} // namespace phasor::radio
