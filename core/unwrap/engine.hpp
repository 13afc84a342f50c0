#pragma once

#include "core/base/engine.hpp"
#include "core/unwrap/unwrapper.hpp"

namespace phasor::unwrap {

const EngineDescription& description();

std::unique_ptr<Engine> make_engine(Factory<Unwrapper> make_unwrapper);

} // namespace phasor::unwrap
