#pragma once

#include "core/workbench/engine.hpp"

namespace phasor {

using MakeEngine = std::function<std::unique_ptr<Engine>()>;

/// An engine that first runs the sources of a linked recipe, each step within its memory limit. It keeps their results
/// while nothing changes upstream.
std::unique_ptr<Engine> with_sources(MakeEngine make);

} // namespace phasor
