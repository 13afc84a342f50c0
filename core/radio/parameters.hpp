#pragma once

#include "core/base/engine.hpp"

#include <array>

namespace phasor::radio {

/// The parameters that decide the samples. While they stay the same, the samples are kept.
inline constexpr std::array<std::string_view, 3> input_groups{"Data", "Observation", "Sky"};

const EngineDescription& description();

} // namespace phasor::radio
