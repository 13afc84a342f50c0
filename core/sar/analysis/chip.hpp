#pragma once

#include "core/base/shape.hpp"

#include <vector>

namespace phasor::sar {

/// A small complex image with its carrier removed, which can be read between its pixels as FFT oversampling would.
/// Where squint skews the spectrum, each azimuth frequency has a range carrier of its own.
class Chip {
public:
    static constexpr int largest_side = 512;

    /// Both sides must be even.
    Chip(const std::vector<Complex<float>>& pixels, Shape shape);

    [[nodiscard]] Shape shape() const { return shape_; }
    [[nodiscard]] double power(double row, double column) const;

private:
    Shape shape_;
    // The spectrum, from the lowest frequency up. The Nyquist term is shared between both ends.
    std::vector<float> real_;
    std::vector<float> imaginary_;
    std::vector<int> first_bins_; ///< the lowest range frequency of each row
};

} // namespace phasor::sar
