#pragma once

#include <cstdint>

namespace phasor {

/// The sign in exp(+-2 pi i j k / n). Neither direction divides by n.
enum class FftDirection : std::int8_t { forward = -1, inverse = 1 };

} // namespace phasor
