#include "widgets/figures/figure_painter.hpp"

#include "core/device/parallel.hpp"
#include "widgets/figures/axes.hpp"
#include "widgets/figures/overlays.hpp"

#include <QPainter>
#include <QPalette>

namespace phasor {
namespace {

/// Round values, about evenly spread along the bar.
std::vector<double> colour_bar_values(const ColourScale& scale, int count) {
    std::vector<double> values;
    if (scale.stretch() == Stretch::linear) {
        const double step = round_step((scale.limits.high - scale.limits.low) / count);
        for (int i = 0; i <= count; ++i) { // those past the top are never reached
            values.push_back((std::ceil(scale.limits.low / step) + i) * step + 0.0);
        }
        return values;
    }
    for (int i = 0; i < count; ++i) {
        const double low = scale.value_at(1.0 * i / count);
        const double high = scale.value_at((i + 1.0) / count);
        const double decade = std::pow(10, std::ceil(std::log10(high - low)));
        for (const double step : {decade, decade / 2, decade / 10}) {
            const double value = std::round((low + high) / 2 / step) * step;
            if (value >= low && value < high) {
                values.push_back(value + 0.0);
                break;
            }
        }
    }
    return values;
}

void paint_colour_bar(QPainter& painter, const Figure& figure, const QPalette& palette) {
    const int line = painter.fontMetrics().height();
    const QRect frame = figure.frame();
    const QRect bar(frame.right() + line, frame.top(), line * 3 / 4, frame.height());
    const ColourScale& scale = figure.scale;
    const std::vector<double> values = colour_bar_values(scale, greater(bar.height() / (4 * line), 5));
    auto next = values.begin();
    int free_below = bar.bottom() + line;
    int widest = 0;
    QImage shades(1, bar.height(), QImage::Format_RGB32);
    painter.setPen(palette.placeholderText().color());
    for (int step = 0; step < bar.height(); ++step) {
        const int y = bar.bottom() - step;
        const double value = scale.value_at((step + 1.0) / bar.height());
        shades.setPixel(0, y - bar.top(), scale.colour(static_cast<float>(value)));
        for (; next != values.end() && *next <= value; ++next) {
            if (y <= free_below) {
                const QString label = QString::number(*next, 'g', 5).replace('-', u'−');
                painter.fillRect(bar.right() + 1, y, 4, 1, palette.placeholderText());
                painter.drawText(QRect(bar.right() + 8, y - line, 5 * line, 2 * line), Qt::AlignVCenter, label);
                widest = greater(widest, painter.fontMetrics().horizontalAdvance(label));
                free_below = y - line * 3 / 2;
            }
        }
    }
    painter.drawImage(bar, shades);
    painter.setPen(palette.text().color());
    draw_upright_text(painter, QPointF(bar.right() + 8 + lesser(widest + line, line * 15 / 4), bar.center().y()),
                      QString::fromStdString(figure.layer.unit));
}

} // namespace

void paint_pixels(QPainter& painter, const Figure& figure, const std::vector<float>& cells, double device_pixel_ratio) {
    const Shape shape = figure.excerpt(device_pixel_ratio).shape;
    QImage image(shape.columns, shape.rows, QImage::Format_RGB32);
    auto* colours = reinterpret_cast<QRgb*>(image.bits());
    parallel_for(shape.rows, [&](std::size_t index) {
        const auto row = static_cast<int>(index);
        for (int column = 0; column < shape.columns; ++column) {
            colours[shape.index(shape.rows - 1 - row, column)] = figure.scale.colour(cells[shape.index(row, column)]);
        }
    });
    painter.save();
    painter.setClipRect(figure.frame());
    painter.drawImage(figure.area, image);
    painter.restore();
}

void paint_annotations(QPainter& painter, const Figure& figure, const QPalette& palette) {
    if (figure.frame().isEmpty()) {
        return;
    }
    if (figure.shows_outlines) {
        paint_overlays(painter, figure);
    }
    paint_axes(painter, figure, palette);
    if (!figure.is_inset) {
        paint_colour_bar(painter, figure, palette);
    }
}

} // namespace phasor
