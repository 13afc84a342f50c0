#pragma once

#include <QPalette>

#include <array>

namespace phasor {

QPalette dark_palette();

/// For the first and the second curve of a plot.
inline constexpr QRgb first_accent = qRgb(98, 178, 255);
inline constexpr QRgb second_accent = qRgb(255, 166, 87);
inline constexpr QRgb good_accent = qRgb(96, 214, 140);
inline constexpr QRgb bad_accent = qRgb(255, 107, 129);
inline constexpr std::array curve_colours{first_accent, second_accent, good_accent, bad_accent, qRgb(197, 148, 255)};

} // namespace phasor
