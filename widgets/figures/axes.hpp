#pragma once

#include "widgets/figures/figure.hpp"

class QPainter;
class QPalette;

namespace phasor {

/// The frame, with one coordinate along its bottom and the other up its left side, and the grid if it is shown.
void paint_axes(QPainter& painter, const Figure& figure, const QPalette& palette);

/// Centred on a point, reading upward.
void draw_upright_text(QPainter& painter, QPointF centre, const QString& text);

} // namespace phasor
