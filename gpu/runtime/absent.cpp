// Stands in for this folder in a build without a CUDA compiler.

#include "gpu/runtime/device.hpp"

namespace phasor::gpu {

std::optional<std::string> why_unavailable() {
    return "Phasor was built without CUDA";
}

void give_up(const char* /*why*/) {}

std::size_t bytes_in_use() {
    return 0;
}

} // namespace phasor::gpu
