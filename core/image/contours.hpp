#pragma once

#include "core/image/layer.hpp"

namespace phasor {

/// Where an image crosses each of `levels`, as short straight pieces.
std::vector<Segment> contours(std::span<const float> pixels, Shape shape, std::initializer_list<double> levels);

} // namespace phasor
