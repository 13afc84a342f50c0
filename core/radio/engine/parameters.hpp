#pragma once

#include "core/workbench/engine.hpp"

#include <array>

namespace phasor::radio {

/// The parameters that decide the samples. While they stay the same, the samples are kept.
inline constexpr std::array<std::string_view, 3> input_groups{"Data", "Observation", "Sky"};

/// How the note starts that says why CLEAN left much behind.
inline constexpr std::string_view stopped_early = "CLEAN stopped early: ";

const EngineDescription& description();

} // namespace phasor::radio
