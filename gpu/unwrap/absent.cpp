// Stands in for this folder in a build without a CUDA compiler.

#include "core/base/error.hpp"
#include "gpu/runtime/device.hpp"
#include "gpu/unwrap/unwrapper.hpp"

namespace phasor::gpu {

std::unique_ptr<unwrap::Unwrapper> make_unwrapper() {
    throw Error(why_unavailable().value_or(""));
}

} // namespace phasor::gpu
