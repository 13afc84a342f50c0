#pragma once

#include <cmath>

namespace phasor {

inline double decibels(double power) {
    return 10 * std::log10(power);
}

inline double power_at(double level_db) {
    return std::pow(10, level_db / 10);
}

} // namespace phasor
