#pragma once

#include "core/base/engine.hpp"
#include "core/radio/imager.hpp"

namespace phasor::radio {

std::unique_ptr<Engine> make_engine(Factory<Imager> make_imager);

} // namespace phasor::radio
