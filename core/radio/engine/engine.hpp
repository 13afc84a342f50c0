#pragma once

// Turns parameters into radio jobs, and their outcomes into layers, metrics and tables.

#include "core/radio/gridding/imager.hpp"
#include "core/workbench/engine.hpp"

namespace phasor::radio {

std::unique_ptr<Engine> make_engine(Factory<Imager> make_imager);

} // namespace phasor::radio
