#pragma once

#include "core/formats/input_scale.hpp"
#include "core/sar/engine.hpp"

namespace phasor::sar {

/// With no echoes and no centroid yet. Throws a UsageError that lists the parameters which are missing.
Radar radar_from(const Settings& settings);

/// The groups of parameters that decide the input.
std::vector<std::string_view> input_groups(const Settings& settings);

/// Complex samples in working units.
struct Samples {
    HostArray array;
    InputScale scale;
};

Samples read_image(const std::string& path, const Settings& settings, Progress& progress);
/// The input, which must not be a single line.
Samples read_two_axes(const Settings& settings, Progress& progress);

/// Read or simulated.
Samples load_echoes(const Settings& settings, const Factory<Focuser>& make_focuser, Progress& progress);

} // namespace phasor::sar
