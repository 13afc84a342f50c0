#pragma once

#include "core/radio/imager.hpp"
#include "core/workbench/engine.hpp"

namespace phasor::radio {

std::unique_ptr<Engine> make_engine(Factory<Imager> make_imager);

} // namespace phasor::radio
