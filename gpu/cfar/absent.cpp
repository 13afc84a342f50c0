// Stands in for this folder in a build without a CUDA compiler.

#include "core/base/error.hpp"
#include "gpu/cfar/detector.hpp"
#include "gpu/runtime/device.hpp"

namespace phasor::gpu {

std::unique_ptr<cfar::Detector> make_detector() {
    throw Error(why_unavailable().value_or(""));
}

} // namespace phasor::gpu
