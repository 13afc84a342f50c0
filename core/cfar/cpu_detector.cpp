#include "core/cfar/device_detector.hpp"

namespace phasor::cfar {

std::unique_ptr<Detector> make_cpu_detector() {
    return std::make_unique<DeviceDetector<Cpu>>();
}

} // namespace phasor::cfar
