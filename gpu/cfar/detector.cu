#include "core/cfar/device_detector.hpp"
#include "gpu/cfar/detector.hpp"
#include "gpu/runtime/cuda.cuh"

namespace phasor::gpu {

std::unique_ptr<cfar::Detector> make_detector() {
    return std::make_unique<cfar::DeviceDetector<Cuda>>();
}

} // namespace phasor::gpu
