#pragma once

#include "core/base/result.hpp"
#include "core/sar/focuser.hpp"

namespace phasor::sar {

void add_scene_metrics(Result& result, const PowerSums& sums);

/// Measures the main layer's targets, and adds their table, their means and the verdict on the user's limits.
void add_targets(Result& result, const Settings& settings, double azimuth_chirp);

} // namespace phasor::sar
