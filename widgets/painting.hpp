#pragma once

#include <cstdint>

namespace phasor {

/// How images are drawn. `automatic` takes OpenGL only where hardware runs it: emulated, it is the slower way.
enum class Painting : std::uint8_t { automatic, opengl, plain };

} // namespace phasor
