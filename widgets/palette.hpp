#pragma once

#include <QPalette>

namespace phasor {

QPalette dark_palette();

/// For the first and the second curve of a plot.
inline constexpr QRgb first_accent = qRgb(98, 178, 255);
inline constexpr QRgb second_accent = qRgb(255, 166, 87);

} // namespace phasor
