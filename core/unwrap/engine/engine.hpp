#pragma once

// Turns parameters into an interferogram and options, and the outcome into layers and metrics.

#include "core/unwrap/solver/unwrapper.hpp"
#include "core/workbench/engine.hpp"

namespace phasor::unwrap {

const EngineDescription& description();

std::unique_ptr<Engine> make_engine(Factory<Unwrapper> make_unwrapper);

} // namespace phasor::unwrap
