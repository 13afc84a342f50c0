#pragma once

#include "core/cfar/detector.hpp"

namespace phasor::gpu {

std::unique_ptr<cfar::Detector> make_detector();

} // namespace phasor::gpu
