#include "widgets/figure.hpp"

#include <QFontMetrics>

namespace phasor {

void Figure::lay_out(QSize page, const QFont& font) {
    const int line = QFontMetrics(font).height();
    area = QRect({}, page).marginsRemoved({line * 3, line / 2, line * 13 / 2, line * 3});
    area.setSize(area.size().expandedTo({1, 1}));
}

double Figure::zoom_to_fit() const {
    const Shape shape = layer.raster->shape();
    return std::min(1.0 * area.width() / shape.columns, 1.0 * area.height() / shape.rows);
}

void Figure::fit() {
    const Shape shape = layer.raster->shape();
    centre = {(shape.columns - 1) / 2.0, (shape.rows - 1) / 2.0};
    zoom = zoom_to_fit();
}

QPointF Figure::to_page(ImagePoint point) const {
    return QRectF(area).center() + QPointF(point.x - centre.x, centre.y - point.y) * zoom;
}

ImagePoint Figure::to_image(QPointF point) const {
    const QPointF offset = (point - QRectF(area).center()) / zoom;
    return {centre.x + offset.x(), centre.y - offset.y()};
}

QRectF Figure::to_page(const Region& region) const {
    return {to_page(ImagePoint{region.first.column - 0.5, region.first.row + region.shape.rows - 0.5}),
            QSizeF(region.shape.columns, region.shape.rows) * zoom};
}

std::optional<Pixel> Figure::pixel_at(QPointF point) const {
    if (!layer.raster || !QRectF(frame()).contains(point)) {
        return std::nullopt;
    }
    const ImagePoint place = to_image(point);
    const Shape shape = layer.raster->shape();
    return Pixel{clamped(qRound(place.y), 0, shape.rows - 1), clamped(qRound(place.x), 0, shape.columns - 1)};
}

QRect Figure::frame() const {
    return to_page(Region{{}, layer.raster->shape()}).intersected(area).toRect();
}

Excerpt Figure::excerpt(double device_pixel_ratio) const {
    const QSize size = area.size() * device_pixel_ratio;
    const ImagePoint corner = to_image(QRectF(area).bottomLeft());
    return {{size.height(), size.width()}, corner.y + 0.5, corner.x + 0.5, 1 / (zoom * device_pixel_ratio)};
}

std::vector<float> read_or_blank(const Raster& raster, const Excerpt& excerpt) {
    try {
        return raster.read(excerpt);
    } catch (const std::exception&) {
        std::vector<float> blank(excerpt.shape.size(), NAN);
        return blank;
    }
}

} // namespace phasor
