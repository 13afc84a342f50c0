#pragma once

#include "core/formats/array_file.hpp"
#include "core/sar/engine.hpp"

namespace phasor::sar {

/// With no echoes and no centroid yet. Throws a UsageError that lists the parameters which are missing.
Radar radar_from(const Settings& settings);

/// The groups of parameters that decide what `load_input` gives.
std::vector<std::string_view> input_groups(const Settings& settings);

/// A complex array, read or simulated.
HostArray load_input(const Settings& settings, const FocuserFactory& make_focuser, Progress& progress);

} // namespace phasor::sar
