#pragma once

#include "core/base/engine.hpp"
#include "core/cfar/detector.hpp"

#include <functional>

namespace phasor::cfar {

const EngineDescription& description();

using DetectorFactory = std::function<std::unique_ptr<Detector>(Backend)>;

std::unique_ptr<Engine> make_engine(DetectorFactory make_detector);

} // namespace phasor::cfar
