#pragma once

#include "core/base/shape.hpp"

#include <vector>

namespace phasor::radio {

/// A pixel with its value: a point of a model, or a peak of a residual.
struct Component {
    Pixel pixel;
    float value;
};

/// A pixel's place in the order of rows.
inline std::pair<int, int> place_of(const Component& point) {
    return {point.pixel.row, point.pixel.column};
}

/// A small image that is centred on its middle pixel.
struct Stamp {
    Shape shape; ///< odd both ways
    std::vector<float> values;
};

} // namespace phasor::radio
