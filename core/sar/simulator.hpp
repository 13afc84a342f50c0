#pragma once

#include "core/base/buffer.hpp"
#include "core/base/cpu.hpp"
#include "core/base/progress.hpp"
#include "core/sar/radar.hpp"

namespace phasor::sar {

/// Of unit strength. Metres, as on a focused image's axes.
struct PointTarget {
    double range;
    double along_track;
};

/// `per_side` x `per_side` targets, out to the corners of what is recorded whole.
std::vector<PointTarget> target_grid(const Radar& radar, int per_side);

/// Each pulse's echo from the exact range, under a rectangular beam. It shares nothing with the focuser.
/// `noise` is the standard deviation of each part of a sample.
Buffer<Complex<float>, Cpu> simulate_echoes(const Radar& radar, std::span<const PointTarget> targets, double noise,
                                            Progress& progress);

} // namespace phasor::sar
