#pragma once

#include "core/base/engine.hpp"
#include "core/cfar/detector.hpp"

namespace phasor::cfar {

const EngineDescription& description();

std::unique_ptr<Engine> make_engine(Factory<Detector> make_detector);

} // namespace phasor::cfar
