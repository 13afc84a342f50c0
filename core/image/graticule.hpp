#pragma once

#include "core/image/frame.hpp"

#include <vector>

namespace phasor {

/// A line along which one coordinate is constant, in the pieces that lie above the horizon.
struct GridLine {
    bool is_upright; ///< as those of right ascension are
    std::string label;
    std::vector<std::vector<ImagePoint>> pieces;
};

/// Lines at round values that cross the rectangle between two corners: about `lines_across` of each kind at most.
std::vector<GridLine> graticule(const SkyFrame& frame, ImagePoint low, ImagePoint high, int lines_across);
std::vector<GridLine> graticule(const PlainFrame& frame, ImagePoint low, ImagePoint high, int lines_across);

} // namespace phasor
