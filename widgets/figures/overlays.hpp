#pragma once

#include "widgets/figures/figure.hpp"

class QPainter;

namespace phasor {

/// A layer's outlines, contours and markers, with a key to the markers.
void paint_overlays(QPainter& painter, const Figure& figure);

} // namespace phasor
