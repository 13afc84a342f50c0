#pragma once

#include "core/base/engine.hpp"
#include "core/radio/imager.hpp"

#include <functional>

namespace phasor::radio {

/// Makes the imager for a back end, or throws an Error that says why it cannot.
using ImagerFactory = std::function<std::unique_ptr<Imager>(Backend)>;

std::unique_ptr<Engine> make_engine(ImagerFactory make_imager);

} // namespace phasor::radio
