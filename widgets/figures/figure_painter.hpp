#pragma once

// Drawing with QPainter alone, for the screen and for files.

#include "widgets/figures/figure.hpp"

class QPainter;
class QPalette;

namespace phasor {

/// `cells` are those of `figure.excerpt(device_pixel_ratio)`.
void paint_pixels(QPainter& painter, const Figure& figure, const std::vector<float>& cells, double device_pixel_ratio);

/// The axes, the overlays and the colour bar.
void paint_annotations(QPainter& painter, const Figure& figure, const QPalette& palette);

} // namespace phasor
