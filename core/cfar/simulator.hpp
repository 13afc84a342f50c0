#pragma once

#include "core/cfar/cube.hpp"
#include "core/workbench/settings.hpp"

namespace phasor::cfar {

/// Noise of unit power, clutter and targets, as whatever `input-kind` asks for.
Cube simulate(const Settings& settings, Progress& progress);

} // namespace phasor::cfar
