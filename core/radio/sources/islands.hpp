#pragma once

#include "core/image/raster.hpp"
#include "core/radio/data/component.hpp"

#include <optional>

namespace phasor::radio {

/// Connected pixels that stand out of the noise. Those of negative emission are negated.
struct Island {
    /// The places in `pixels` of a summit, and then of what lies downhill from it.
    using Hill = std::vector<std::size_t>;

    std::vector<Component> pixels; ///< row by row
    std::vector<Hill> hills;       ///< the highest first
    std::vector<Component> fringe; ///< the fainter pixels within a beam of it, row by row
    float sign;
    float noise;
    float shore; ///< the level that bounds it
};

/// Cuts islands out of an image, each once.
class IslandFinder {
public:
    /// `beam_width` is in pixels.
    IslandFinder(const Raster& image, double beam_width);

    /// Empty if an earlier island has the pixel.
    std::optional<Island> island_at(Component seed, float noise, float shore);

private:
    [[nodiscard]] std::size_t index_of(Pixel pixel) const { return shape_.index(pixel.row, pixel.column); }
    void flood(Pixel seed, Island& island);
    void add_fringe(Island& island);

    std::vector<float> values_;
    Shape shape_;
    std::vector<bool> taken_;
    std::vector<bool> in_fringe_; ///< of the island in hand
    double beam_width_;
};

} // namespace phasor::radio
