#include "core/unwrap/solver/device_unwrapper.hpp"
#include "gpu/runtime/cuda.cuh"
#include "gpu/unwrap/unwrapper.hpp"

namespace phasor::gpu {

std::unique_ptr<unwrap::Unwrapper> make_unwrapper() {
    return std::make_unique<unwrap::DeviceUnwrapper<Cuda>>();
}

} // namespace phasor::gpu
