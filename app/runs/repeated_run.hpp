#pragma once

#include "core/workbench/engine.hpp"

namespace phasor {

/// Runs `count` times, each doing all the computing again. The result has the first run's times for loading, and the
/// median of the later runs for computing.
Result run_repeatedly(Engine& engine, const Settings& settings, int count, Progress& progress);

} // namespace phasor
