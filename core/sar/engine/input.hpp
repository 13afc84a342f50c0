#pragma once

#include "core/formats/arrays/input_scale.hpp"
#include "core/sar/engine/engine.hpp"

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

Samples normalised(HostArray array);

/// With zeros for what is not finite.
HostArray read_complex(const std::string& path, const Settings& settings, Progress& progress);
/// The same of the input, which must not be a single line.
HostArray read_image(const Settings& settings, Progress& progress);

/// Read or simulated.
Samples load_echoes(const Settings& settings, const Factory<Focuser>& make_focuser, Progress& progress);

} // namespace phasor::sar
