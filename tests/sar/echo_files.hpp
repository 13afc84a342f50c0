#pragma once

#include "core/sar/simulator/simulator.hpp"
#include "tests/support/files.hpp"

#include <map>

namespace phasor::test {

using Parameters = std::map<std::string, std::string>;

/// All that `focus` needs to know of a radar, with its centroid.
Parameters parameters_of(const sar::Radar& radar);

// Each returns the path of an NPY file.
std::string write_samples(const ScratchFolder& folder, const std::vector<Complex<float>>& samples, Shape shape);
std::string write_echoes(const ScratchFolder& folder, const sar::Radar& radar,
                         const std::vector<sar::PointTarget>& targets);

} // namespace phasor::test
