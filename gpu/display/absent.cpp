// Stands in for this folder in a build without a CUDA compiler.

#include "gpu/display/interop.hpp"

namespace phasor::gpu {

std::unique_ptr<TextureBridge> make_texture_bridge() {
    return nullptr;
}

} // namespace phasor::gpu
