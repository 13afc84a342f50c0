#pragma once

#include "core/workbench/engine.hpp"

namespace phasor {

inline constexpr int most_sweep_points = 1000;

struct SweepAxis {
    std::string parameter;
    std::vector<std::string> values;
};

/// From a list, "1, 4, 16", or FIRST:LAST:COUNT. Semicolons separate values that have commas. Throws UsageError.
SweepAxis parse_sweep_axis(const EngineDescription& engine, const std::string& parameter, std::string_view text);

} // namespace phasor
