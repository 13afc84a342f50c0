#include "widgets/figures/axes.hpp"

#include "core/image/graticule.hpp"

#include <QPainter>
#include <QPalette>

#include <algorithm>

namespace phasor {
namespace {

std::vector<QPolygonF> on_page(const Figure& figure, const GridLine& line) {
    std::vector<QPolygonF> pieces;
    for (const auto& piece : line.pieces) {
        QPolygonF& polygon = pieces.emplace_back();
        for (const ImagePoint point : piece) {
            polygon.push_back(figure.to_page(point));
        }
    }
    return pieces;
}

std::optional<QPointF> crossing(const std::vector<QPolygonF>& pieces, const QLineF& edge) {
    for (const QPolygonF& piece : pieces) {
        for (qsizetype i = 1; i < piece.size(); ++i) {
            if (QPointF point; edge.intersects({piece[i - 1], piece[i]}, &point) == QLineF::BoundedIntersection) {
                return point;
            }
        }
    }
    return std::nullopt;
}

std::pair<QString, QString> axis_titles(const Frame& frame) {
    if (const auto* plain = std::get_if<PlainFrame>(&frame)) {
        const auto title = [](const PlainAxis& axis) {
            return QString::fromStdString(axis.name + " (" + axis.unit + ")");
        };
        return {title(plain->x), title(plain->y)};
    }
    const QString system =
        QString::fromStdString(std::get<SkyFrame>(frame).system).replace("FK5", "J2000").replace("FK4", "B1950");
    return {system.isEmpty() ? "Right ascension" : "Right ascension (" + system + ")", "Declination"};
}

/// Draws labels, leaving out any that would touch an earlier one.
class Labeller {
public:
    Labeller(QPainter& painter, const QRectF& frame)
        : painter_(painter), frame_(frame), line_(painter.fontMetrics().height()) {}

    void below(QPointF tick, const QString& text) {
        if (const QRectF box = centred(tick + QPointF(0, 0.85 * line_), size_of(text)); claim(box)) {
            painter_.drawLine(tick, tick + QPointF(0, 4));
            painter_.drawText(box, Qt::AlignCenter, text);
        }
    }

    void beside(QPointF tick, const QString& text) {
        const QRectF box = centred(tick - QPointF(0.85 * line_, 0), size_of(text).transposed());
        if (box.top() >= frame_.top() - line_ && claim(box)) {
            painter_.drawLine(tick, tick - QPointF(4, 0));
            draw_upright_text(painter_, box.center(), text);
        }
    }

    /// For a line that crosses no labelled edge.
    void along(const std::vector<QPolygonF>& pieces, bool at_middle, const QString& text) {
        std::vector<QRectF> places;
        for (const QPolygonF& piece : pieces) {
            for (const QPointF point : piece) {
                if (const QRectF box = centred(point, size_of(text)); frame_.contains(box)) {
                    places.push_back(box);
                }
            }
        }
        if (places.size() > 4) {
            if (const QRectF box = places[at_middle ? places.size() / 2 : places.size() * 3 / 4]; claim(box)) {
                painter_.fillRect(box.adjusted(line_ / 3, 0, -line_ / 3, 0), QColor(0, 0, 0, 150));
                painter_.drawText(box, Qt::AlignCenter, text);
            }
        }
    }

private:
    static QRectF centred(QPointF centre, QSizeF size) {
        return {centre - QPointF(size.width(), size.height()) / 2, size};
    }
    [[nodiscard]] QSizeF size_of(const QString& text) const {
        return {painter_.fontMetrics().horizontalAdvance(text) + line_, line_};
    }

    bool claim(const QRectF& box) {
        if (std::ranges::any_of(taken_, [&](const QRectF& other) { return other.intersects(box); })) {
            return false;
        }
        taken_.push_back(box);
        return true;
    }

    QPainter& painter_;
    QRectF frame_;
    double line_;
    std::vector<QRectF> taken_;
};

} // namespace

void draw_upright_text(QPainter& painter, QPointF centre, const QString& text) {
    painter.save();
    painter.translate(centre);
    painter.rotate(-90);
    painter.drawText(QRectF(-1000, -100, 2000, 200), Qt::AlignCenter, text);
    painter.restore();
}

void paint_axes(QPainter& painter, const Figure& figure, const QPalette& palette) {
    const QRectF frame = figure.frame();
    const double line_height = painter.fontMetrics().height();
    const ImagePoint low = figure.to_image(frame.bottomLeft());
    const ImagePoint high = figure.to_image(frame.topRight());
    // At the horizon the edges carry no ticks, and around a pole ticks say little: only a grid tells the position.
    bool needs_grid = false;
    if (const auto* sky = std::get_if<SkyFrame>(&figure.layer.frame)) {
        const auto pole = sky->to_image({0, std::copysign(pi / 2, sky->centre.declination)});
        needs_grid = !sky->to_sky(low) || (pole && frame.contains(figure.to_page(*pole)));
    }
    const int count = clamped(static_cast<int>(std::max(frame.width(), frame.height()) / (5 * line_height)), 4, 9);

    painter.save();
    painter.setRenderHint(QPainter::Antialiasing);
    Labeller labels(painter, frame);
    for (const GridLine& line :
         std::visit([&](const auto& axes) { return graticule(axes, low, high, count); }, figure.layer.frame)) {
        const std::vector<QPolygonF> pieces = on_page(figure, line);
        if (figure.shows_grid || needs_grid) {
            painter.setClipRect(frame);
            painter.setPen(QColor(255, 255, 255, 60));
            for (const QPolygonF& piece : pieces) {
                painter.drawPolyline(piece);
            }
            painter.setClipping(false);
        }
        const QString text = QString::fromStdString(line.label);
        const auto tick =
            crossing(pieces, {frame.bottomLeft(), line.is_upright ? frame.bottomRight() : frame.topLeft()});
        painter.setPen(tick ? palette.placeholderText().color() : QColor(Qt::white));
        if (tick && line.is_upright) {
            labels.below(*tick, text);
        } else if (tick) {
            labels.beside(*tick, text);
        } else if (needs_grid) {
            labels.along(pieces, !line.is_upright, text);
        }
    }
    painter.setPen(palette.mid().color());
    painter.drawRect(frame.adjusted(-0.5, -0.5, 0.5, 0.5));

    const auto [below, beside] = axis_titles(figure.layer.frame);
    painter.setPen(palette.text().color());
    painter.drawText(QRectF(frame.left(), frame.bottom() + 1.6 * line_height, frame.width(), line_height),
                     Qt::AlignCenter | Qt::TextDontClip, below);
    draw_upright_text(painter, {frame.left() - 2.1 * line_height, frame.center().y()}, beside);
    painter.restore();
}

} // namespace phasor
