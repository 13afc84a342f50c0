#pragma once

// What the rest of Phasor may ask of the GPU without a CUDA compiler.

#include <optional>
#include <string>

namespace phasor::gpu {

/// Why no GPU can be used, or nothing if one can. The first call starts CUDA.
std::optional<std::string> why_unavailable();

/// After a fault that CUDA does not recover from. All later work on the card throws. `why` must last.
void give_up(const char* why);

/// By Phasor's arrays.
std::size_t bytes_in_use();

} // namespace phasor::gpu
