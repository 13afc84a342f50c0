#pragma once

#include "core/unwrap/solver/interferogram.hpp"
#include "core/workbench/settings.hpp"

namespace phasor::unwrap {

/// Reads or simulates, and applies the mask.
Interferogram load_interferogram(const Settings& settings, Progress& progress);

} // namespace phasor::unwrap
