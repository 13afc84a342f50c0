#pragma once

// Makes the echoes of point targets and of whole scenes.

#include "core/formats/arrays/array_file.hpp"
#include "core/sar/model/radar.hpp"

namespace phasor::sar {

/// Of unit strength. Metres, as on a focused image's axes.
struct PointTarget {
    double range;
    double along_track;
};

/// `per_side` x `per_side` targets, out to the corners of what is recorded whole.
std::vector<PointTarget> target_grid(const Radar& radar, int per_side);

/// Each pulse's echo from the exact range, under a beam with sharp edges. It shares nothing with the focuser.
HostArray simulate_echoes(const Radar& radar, std::span<const PointTarget> targets, Progress& progress);

/// `deviation` is that of each part of a sample.
void add_noise(HostArray& echoes, double deviation);

} // namespace phasor::sar
