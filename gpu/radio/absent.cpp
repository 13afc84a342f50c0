// Stands in for this folder in a build without a CUDA compiler.

#include "core/base/error.hpp"
#include "gpu/radio/imager.hpp"
#include "gpu/runtime/device.hpp"

namespace phasor::gpu {

std::unique_ptr<radio::Imager> make_imager() {
    throw Error(why_unavailable().value_or(""));
}

} // namespace phasor::gpu
