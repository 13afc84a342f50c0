#pragma once

#include "core/base/progress.hpp"
#include "core/base/settings.hpp"
#include "core/radio/visibilities.hpp"

namespace phasor::radio {

/// The samples that some settings ask for, read or simulated.
struct Input {
    Visibilities visibilities;
    Values resolved; ///< what `automatic` came to
};

Input load_input(const Settings& settings, Progress& progress);

} // namespace phasor::radio
