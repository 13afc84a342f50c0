#pragma once

#include "core/image/chart.hpp"
#include "core/image/layer.hpp"

namespace phasor {

/// A place that the user has clicked, or a line that they have drawn.
struct Pick {
    Frame frame; ///< of the layer that was on screen
    ImagePoint start;
    std::optional<ImagePoint> end;
};

/// A pick, on the pixels of one layer.
struct Place {
    Pixel start;
    std::optional<Pixel> end;
};

/// Empty if there is no pick, or it does not start on the layer.
std::optional<Place> place_on(const Layer& layer, const std::optional<Pick>& pick);

/// One for each step along the longer axis, with both ends.
std::vector<Pixel> pixels_between(Pixel from, Pixel to);

/// What an engine has to show about a pick.
struct Inspection {
    std::optional<Pick> subject; ///< where it looked, such as the peak near a click
    std::optional<Layer> detail;
    std::vector<Chart> charts;
};

/// The pick that stands for a place.
Pick pick_at(const Layer& layer, const Place& place);

} // namespace phasor
