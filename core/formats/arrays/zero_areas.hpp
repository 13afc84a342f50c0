#pragma once
// Padding, and masked land or water, are often stored as zeros. These make NaN of them, unless the array has zeros all
// over, as coarse or noiseless ones do.

#include "core/formats/arrays/array_file.hpp"

namespace phasor {

/// Returns whether there were any.
bool blank_zero_areas_of_map(HostArray& map);

/// They stay if the phase mostly comes to them gently. A cycle is `period` in its unit.
void blank_zero_areas_of_phase(HostArray& phase, float period);

} // namespace phasor
