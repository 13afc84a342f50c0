// Stands in for this folder in a build without a CUDA compiler.

#include "core/base/error.hpp"
#include "gpu/runtime/device.hpp"
#include "gpu/sar/focuser.hpp"

namespace phasor::gpu {

std::unique_ptr<sar::Focuser> make_focuser() {
    throw Error(why_unavailable().value_or(""));
}

} // namespace phasor::gpu
