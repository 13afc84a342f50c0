#pragma once

#include "core/base/sky_frame.hpp"

#include <vector>

namespace phasor {

/// A line of constant right ascension or declination, in the pieces that lie above the horizon.
struct GridLine {
    bool is_right_ascension;
    std::string label;
    std::vector<std::vector<ImagePoint>> pieces;
};

/// Lines at round values that cross the rectangle between two corners: about `lines_across` of each kind at most.
std::vector<GridLine> graticule(const SkyFrame& frame, ImagePoint low, ImagePoint high, int lines_across);

} // namespace phasor
