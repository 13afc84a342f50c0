#pragma once

#include "core/image/texture_bridge.hpp"

#include <memory>

namespace phasor::gpu {

/// Fills textures from rasters that are on the GPU, by CUDA-OpenGL interop. It starts CUDA only when it is given one.
std::unique_ptr<TextureBridge> make_texture_bridge();

} // namespace phasor::gpu
