#pragma once

#include "core/base/engine.hpp"
#include "core/unwrap/unwrapper.hpp"

#include <functional>

namespace phasor::unwrap {

const EngineDescription& description();

using UnwrapperFactory = std::function<std::unique_ptr<Unwrapper>(Backend)>;

std::unique_ptr<Engine> make_engine(UnwrapperFactory make_unwrapper);

} // namespace phasor::unwrap
