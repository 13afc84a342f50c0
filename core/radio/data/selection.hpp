#pragma once

#include "core/base/units.hpp"
#include "core/base/value.hpp"
#include "core/radio/data/samples.hpp"

#include <cstdint>
#include <vector>

namespace phasor::radio {

/// Ranges include their ends.
struct SampleRanges {
    Range seconds{-HUGE_VAL, HUGE_VAL};
    Range wavelengths{0, HUGE_VAL}; ///< of the projected baseline

    [[nodiscard]] PHASOR_PORTABLE bool hold(const Row& row, double inverse_wavelength) const {
        const double length = std::sqrt(row.u * row.u + row.v * row.v) * inverse_wavelength;
        return row.seconds >= seconds.low && row.seconds <= seconds.high && length >= wavelengths.low &&
               length <= wavelengths.high;
    }
};

/// The samples to image.
struct Selection {
    std::vector<std::uint8_t> frequencies; ///< a flag for each entry of the frequency table
    SampleRanges ranges;
};

} // namespace phasor::radio
