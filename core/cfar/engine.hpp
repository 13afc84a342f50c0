#pragma once

#include "core/cfar/detector.hpp"
#include "core/workbench/engine.hpp"

namespace phasor::cfar {

const EngineDescription& description();

std::unique_ptr<Engine> make_engine(Factory<Detector> make_detector);

} // namespace phasor::cfar
