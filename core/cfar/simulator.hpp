#pragma once

#include "core/base/settings.hpp"
#include "core/cfar/cube.hpp"

namespace phasor::cfar {

/// Noise of unit power, clutter and targets, as whatever `input-kind` asks for.
Cube simulate(const Settings& settings, Progress& progress);

} // namespace phasor::cfar
