#pragma once

// Planes that are too few to cover all of w are spent on the part of it that holds the image's power. A sample outside
// that part is imaged as if its w were at the nearer end, which is closer to the truth than a w of zero. So a wider
// part trades the error of those samples against that of a coarser kernel, and the least sum is chosen. A part of no
// width is among the choices, and each plane more only adds choices, so the predicted error never rises.

#include "core/radio/plan/plan.hpp"
#include "core/radio/plan/w_profile.hpp"

namespace phasor::radio {

/// For facets that are all lowered by `reach`. A kernel for several slabs has at most `widest_support` taps.
/// None amplifies rounding more than `limits` allow.
WAxis place_scarce_planes(int planes, const WProfile& profile, double reach, int widest_support,
                          const KernelLimits& limits);

} // namespace phasor::radio
