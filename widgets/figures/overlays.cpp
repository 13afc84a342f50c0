#include "widgets/figures/overlays.hpp"

#include "widgets/figures/palette.hpp"

#include <QPaintEngine>
#include <QPainter>
#include <QPainterPath>

namespace phasor {
namespace {

QPen pen_for(Markers::Tone tone) {
    constexpr std::array by_tone{qRgb(120, 230, 255), good_accent, bad_accent, qRgb(255, 255, 255)};
    return {QColor(by_tone.at(static_cast<std::size_t>(tone))), 1.5};
}

/// Shapes differ too, for those who cannot tell the colours apart.
void paint_symbol(QPainter& painter, Markers::Tone tone, QPointF point, double radius) {
    if (tone == Markers::Tone::bad) {
        painter.drawRect(QRectF(point - QPointF(radius, radius) * 0.85, QSizeF(radius, radius) * 1.7));
    } else if (tone == Markers::Tone::absent) {
        painter.drawPolygon(QPolygonF({point + QPointF(radius, 0), point + QPointF(0, radius),
                                       point - QPointF(radius, 0), point - QPointF(0, radius)}));
    } else {
        painter.drawEllipse(point, radius, radius);
    }
}

/// One to each few pixels of the page, and dots after the first few, so that any number stays quick and legible.
void paint_markers(QPainter& painter, const Figure& figure, const Markers& markers) {
    constexpr int pitch = 5;
    const QRect frame = figure.frame();
    const Shape places{frame.height() / pitch + 1, frame.width() / pitch + 1};
    std::vector<bool> taken(places.size());
    std::vector<QPointF> shown;
    for (const ImagePoint point : markers.points) {
        const QPointF on_page = figure.to_page(point);
        const QPoint place = (on_page - frame.topLeft()).toPoint();
        if (QRectF(frame).contains(on_page) && !taken[places.index(place.y() / pitch, place.x() / pitch)]) {
            taken[places.index(place.y() / pitch, place.x() / pitch)] = true;
            shown.push_back(on_page);
        }
    }
    const int large = lesser(static_cast<int>(shown.size()), shown.size() <= 200 ? 200 : 60);
    const QPen pen = pen_for(markers.tone);
    const auto paint_large = [&](QPainter& on, QPointF point) {
        on.setRenderHint(QPainter::Antialiasing);
        for (const QPen& stroke : {QPen(QColor(0, 0, 0, 160), 3.5), pen}) {
            on.setPen(stroke);
            paint_symbol(on, markers.tone, point, 6.5);
        }
    };
    painter.setRenderHint(QPainter::Antialiasing, false);
    for (const QPointF point : std::span(shown).subspan(large)) {
        painter.fillRect(QRect(point.toPoint() - QPoint(1, 1), QSize(3, 3)), pen.color());
    }
    if (painter.paintEngine()->type() != QPaintEngine::Raster) {
        for (const QPointF point : std::span(shown).first(large)) {
            paint_large(painter, point);
        }
        return;
    }
    // Stroking a symbol takes far longer than copying it.
    constexpr QPointF middle(10, 10);
    const double ratio = painter.deviceTransform().m11();
    QImage stamp(QSize(20, 20) * ratio, QImage::Format_ARGB32_Premultiplied);
    stamp.setDevicePixelRatio(ratio);
    stamp.fill(Qt::transparent);
    QPainter on_stamp(&stamp);
    paint_large(on_stamp, middle);
    on_stamp.end();
    for (const QPointF point : std::span(shown).first(large)) {
        painter.drawImage(point - middle, stamp);
    }
}

void paint_key(QPainter& painter, const QRect& frame, const std::vector<Markers>& sets) {
    const int line = painter.fontMetrics().height();
    painter.setRenderHint(QPainter::Antialiasing);
    QPoint corner = frame.topLeft();
    for (const Markers& markers : sets) {
        if (!markers.points.empty()) {
            const QString text = QString::fromStdString(format_count(markers.points.size()) + " " + markers.label);
            const QRect box(corner, QSize(painter.fontMetrics().horizontalAdvance(text) + 2 * line, line + 4));
            painter.fillRect(box, QColor(0, 0, 0, 170));
            painter.setPen(pen_for(markers.tone));
            paint_symbol(painter, markers.tone, QPointF(box.left() + 0.7 * line, QRectF(box).center().y()), line / 4.0);
            painter.drawText(box.adjusted(line * 3 / 2, 0, 0, 0), Qt::AlignVCenter, text);
            corner.rx() += box.width();
        }
    }
}

} // namespace

void paint_overlays(QPainter& painter, const Figure& figure) {
    painter.save();
    painter.setClipRect(figure.frame().adjusted(1, 1, -1, -1));
    QPainterPath outlines; // as one, or neighbours would draw their shared edge twice
    for (const Region& region : figure.layer.outlines) {
        outlines.addRect(figure.to_page(region).intersected(figure.area.adjusted(-2, -2, 2, 2)));
    }
    painter.strokePath(outlines, QPen(QColor(110, 220, 255, 130), 1.01));
    if (const auto& overlay = figure.layer.overlay) {
        painter.setRenderHint(QPainter::Antialiasing);
        painter.setPen(QColor(255, 255, 255, 150));
        for (const Segment& segment : overlay->contours) {
            painter.drawLine(figure.to_page(segment[0]), figure.to_page(segment[1]));
        }
        for (const Markers& markers : overlay->markers) {
            paint_markers(painter, figure, markers);
        }
        paint_key(painter, figure.frame(), overlay->markers);
    }
    painter.restore();
}

} // namespace phasor
