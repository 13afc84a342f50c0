#pragma once
// The files that go with a phase, pixel for pixel. Each adds its notes to the input.

#include "core/unwrap/engine/input.hpp"
#include "core/workbench/settings.hpp"

namespace phasor::unwrap {

void read_coherence(const Settings& settings, Interferogram& input, Progress& progress);
void read_truth(const Settings& settings, Interferogram& input, Progress& progress);
/// Makes NaN of the phase where the mask is zero or missing.
void apply_mask(const Settings& settings, Interferogram& input, Progress& progress);

} // namespace phasor::unwrap
