#pragma once

#include <cstdint>
#include <numbers>
#include <string>
#include <string_view>

namespace phasor {

inline constexpr double speed_of_light = 299'792'458.0;
inline constexpr double degree = std::numbers::pi / 180;
inline constexpr double arcsecond = degree / 3600;

enum class Dimension : std::uint8_t { none, angle, length, frequency, time, flux, bytes, speed, sweep };

/// "80arcsec" or "1.4 GHz" in SI (radians for angles, janskys for flux). A bare number is taken as it is.
double parse_quantity(std::string_view text, Dimension dimension);

/// The value in the unit that suits its size. parse_quantity reads it back.
std::string format_quantity(double value, Dimension dimension, int digits = 4);

std::string format_milliseconds(double milliseconds);
std::string format_bytes(double bytes);

/// A whole number with its thousands set apart.
std::string format_count(std::uint64_t count);

double round_to_digits(double value, int digits);

/// The smallest 1, 2 or 5 times a power of ten that is at least `step`.
double round_step(double step);

} // namespace phasor
