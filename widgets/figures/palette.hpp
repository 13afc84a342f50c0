#pragma once

#include <QPalette>

#include <array>

namespace phasor {

QPalette dark_palette();
QPalette light_palette();

/// For the first and the second curve of a plot.
inline constexpr QRgb first_accent = qRgb(66, 150, 240);
inline constexpr QRgb second_accent = qRgb(240, 140, 50);
inline constexpr QRgb good_accent = qRgb(60, 195, 115);
inline constexpr QRgb bad_accent = qRgb(255, 107, 129);
inline constexpr std::array curve_colours{first_accent, second_accent, good_accent, bad_accent, qRgb(175, 120, 245)};

} // namespace phasor
