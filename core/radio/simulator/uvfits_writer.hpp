#pragma once

#include "core/radio/simulator/simulator.hpp"

#include <filesystem>

namespace phasor {

/// A simulation's samples as equal XX and YY, with an antenna table. The array stands at longitude 0, in January 2000.
void write_uvfits(const std::filesystem::path& path, const radio::Observation& observation,
                  const radio::Visibilities& visibilities);

} // namespace phasor
