#pragma once

#include "core/workbench/settings.hpp"

namespace phasor::cfar {

/// A linear FM pulse, with time in samples.
struct Pulse {
    int length;
    double slope;  ///< in cycles per sample squared
    double centre; ///< of its band, in cycles per sample

    /// The sweep goes on before sample 0 and past the pulse's end.
    [[nodiscard]] Complex<float> at(int sample) const;
    [[nodiscard]] std::vector<Complex<float>> samples() const;

    bool operator==(const Pulse&) const = default;
};

/// For rows of `samples`. Throws a UsageError if it cannot be one.
Pulse pulse_from(const Settings& settings, int samples);

/// What the bins of a line of `length` are multiplied by, between two transforms, to correlate it with `replica`.
std::vector<Complex<float>> matched_filter(std::vector<Complex<float>> replica, int length);

} // namespace phasor::cfar
