#include "widgets/figures/figure.hpp"

#include <QFontMetrics>

namespace phasor {
namespace {

/// A row's height over a column's width; empty if the image is to fill the page.
std::optional<double> true_aspect(const Figure& figure) {
    const auto* plain = std::get_if<PlainFrame>(&figure.layer.frame);
    if (plain == nullptr) {
        return 1;
    }
    constexpr double thinnest = 10;
    const Shape shape = figure.layer.raster->shape();
    const double aspect = std::abs(plain->y.step / plain->x.step);
    const double proportion = aspect * shape.rows / shape.columns;
    const bool fills =
        figure.is_inset || plain->x.unit != plain->y.unit || greater(proportion, 1 / proportion) > thinnest;
    return fills ? std::nullopt : std::optional(aspect);
}

} // namespace

void Figure::lay_out(QSize page, const QFont& font) {
    const int line = QFontMetrics(font).height();
    area = QRect({}, page).marginsRemoved({line * 3, line / 2, is_inset ? line : line * 13 / 2, line * 3});
    area.setSize(area.size().expandedTo({1, 1}));
}

double Figure::zoom_to_fit() const {
    const Shape shape = layer.raster->shape();
    return std::min(1.0 * area.width() / shape.columns, area.height() / (shape.rows * true_aspect(*this).value_or(1)));
}

QPointF Figure::pixel_size() const {
    const auto* plain = std::get_if<PlainFrame>(&layer.frame);
    const double upward = plain != nullptr && plain->y.step < 0 ? -1 : 1;
    if (const auto aspect = true_aspect(*this)) {
        return {zoom, upward * zoom * *aspect};
    }
    const Shape shape = layer.raster->shape();
    return {greater(zoom, 1.0 * area.width() / shape.columns),
            upward * greater(zoom, 1.0 * area.height() / shape.rows)};
}

void Figure::fit() {
    const Shape shape = layer.raster->shape();
    centre = {(shape.columns - 1) / 2.0, (shape.rows - 1) / 2.0};
    zoom = zoom_to_fit();
}

QPointF Figure::to_page(ImagePoint point) const {
    const QPointF size = pixel_size();
    return QRectF(area).center() + QPointF((point.x - centre.x) * size.x(), (centre.y - point.y) * size.y());
}

ImagePoint Figure::to_image(QPointF point) const {
    const QPointF size = pixel_size();
    const QPointF offset = point - QRectF(area).center();
    return {centre.x + offset.x() / size.x(), centre.y - offset.y() / size.y()};
}

QRectF Figure::to_page(const Region& region) const {
    const ImagePoint corner{region.first.column - 0.5, region.first.row - 0.5};
    return QRectF(to_page(corner), to_page(ImagePoint{corner.x + region.shape.columns, corner.y + region.shape.rows}))
        .normalized();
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
    const QPointF cells = pixel_size() * device_pixel_ratio;
    return {{size.height(), size.width()}, corner.y + 0.5, corner.x + 0.5, 1 / cells.y(), 1 / cells.x()};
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
