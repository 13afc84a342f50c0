#pragma once

#include "core/formats/array_file.hpp"
#include "core/sar/engine.hpp"

namespace phasor::sar {

/// With no echoes and no centroid yet. Throws a UsageError that lists the parameters which are missing.
Radar radar_from(const Settings& settings);

/// The groups of parameters that decide the input.
std::vector<std::string_view> input_groups(const Settings& settings);

HostArray read_image(const Settings& settings, Progress& progress);

/// Read or simulated.
HostArray load_echoes(const Settings& settings, const Factory<Focuser>& make_focuser, Progress& progress);

} // namespace phasor::sar
