#pragma once
// Checks of the data look at a small block of it, so that they cost the same for an input of any size.

#include "core/cfar/cube.hpp"

namespace phasor::cfar {

/// A few pulses from the middle of one channel, less their mean, with a Doppler bin in each row.
struct Survey {
    /// Takes at most `size`.
    Survey(const Cube& cube, int channel, Shape size);

    [[nodiscard]] std::span<const Complex<float>> row(int index) const {
        return std::span(samples).subspan(shape.index(index, 0), shape.columns);
    }

    /// The power at each frequency of each row, from zero frequency up.
    [[nodiscard]] std::vector<float> spectra() const;

    Shape shape;
    std::vector<Complex<float>> samples;
};

/// Zero if there are none.
float median_of(std::vector<float> powers);

} // namespace phasor::cfar
