#pragma once

#include "core/image/raster.hpp"

#include <memory>

namespace phasor::radio {

/// A real raster's pixels.
std::vector<float> floats_of(const Raster& raster);

/// The standard deviation of Gaussian noise with the same median absolute deviation. Zero for no values.
double robust_deviation(std::vector<float> values);

/// The robust deviation in boxes of an image, interpolated between their centres.
class LocalNoise {
public:
    /// `beam_width` is in pixels.
    LocalNoise(const Raster& image, double beam_width);

    [[nodiscard]] float at(Pixel pixel) const;
    [[nodiscard]] float least() const;
    [[nodiscard]] std::shared_ptr<const Raster> raster() const;

private:
    Shape image_;
    Shape boxes_;
    std::vector<float> deviations_;
};

} // namespace phasor::radio
