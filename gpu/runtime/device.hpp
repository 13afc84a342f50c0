#pragma once

// What the rest of Phasor may ask of the GPU without a CUDA compiler.

#include <optional>
#include <string>

namespace phasor::gpu {

/// Why no GPU can be used, or nothing if one can. The first call starts CUDA.
std::optional<std::string> why_unavailable();

} // namespace phasor::gpu
