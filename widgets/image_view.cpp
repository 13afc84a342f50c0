#include "widgets/image_view.hpp"

#include "core/image/box_statistics.hpp"
#include "widgets/figures/figure_painter.hpp"
#include "widgets/gl_canvas.hpp"
#include "widgets/theme.hpp"

#include <QMouseEvent>
#include <QPainter>

namespace phasor {
namespace {

constexpr double most_zoom = 128;

} // namespace

QString read_out(const Layer& layer, Pixel pixel) {
    const QString place = QString("x %1, y %2").arg(pixel.column).arg(pixel.row);
    const auto position = format_position(layer.frame, {1.0 * pixel.column, 1.0 * pixel.row});
    if (!position) {
        return place + "      beyond the horizon";
    }
    const float value = read_or_blank(*layer.raster, {{1, 1}, 1.0 * pixel.row, 1.0 * pixel.column}).front();
    return QString("%1      %2      %3 %4")
        .arg(place, QString::fromStdString(*position), QString::number(value, 'g', 6),
             QString::fromStdString(layer.unit));
}

ImageView::ImageView(std::unique_ptr<TextureBridge> bridge, Painting painting) {
    if (GlCanvas::suits(painting)) {
        canvas_ = new GlCanvas(figure_, std::move(bridge), this);
        connect(canvas_, &GlCanvas::filled, this, &ImageView::display_path_changed, Qt::QueuedConnection);
        connect(canvas_, &GlCanvas::filled, this, [this] {
            connect(canvas_, &GlCanvas::frameSwapped, this, &ImageView::pixels_shown, Qt::SingleShotConnection);
        });
    }
    overlay_ = new QWidget(this); // above the canvas, which a parent cannot paint on
    overlay_->setAttribute(Qt::WA_TransparentForMouseEvents);
    overlay_->installEventFilter(this);
    setMouseTracking(true);
    setFocusPolicy(Qt::ClickFocus);
    setCursor(Qt::CrossCursor);
    setMinimumSize(260, 200);
}

ImageView::~ImageView() {
    delete canvas_; // before the figure that it draws
}

void ImageView::set_layer(const Layer& layer) {
    if (const Layer& shown = figure_.layer;
        layer.raster == shown.raster && layer.overlay == shown.overlay && layer.name == shown.name) {
        figure_.layer = layer; // nothing on screen changes
        return;
    }
    const Figure before = figure_;
    if (layer.raster != figure_.layer.raster) {
        cells_excerpt_ = {};
    }
    has_new_marks_ = has_new_marks_ || (layer.raster == figure_.layer.raster &&
                                        layer.overlay != figure_.layer.overlay && figure_.layer.overlay);
    figure_.layer = layer;
    measure_box();
    look_at(before, fitted_);
    emit panned();
}

void ImageView::look_at(const Figure& before, bool was_fitted) {
    const auto centre = before.layer.raster && !was_fitted
                            ? carried(before.centre, before.layer.frame, figure_.layer.frame)
                            : std::nullopt;
    const double growth = std::abs(pixel_width(figure_.layer.frame) / pixel_width(before.layer.frame));
    figure_.centre = centre.value_or(ImagePoint{});
    figure_.zoom = centre ? lesser(before.zoom * growth, most_zoom) : 0;
    confine();
}

void ImageView::follow(const ImageView& leader) {
    look_at(leader.figure_, leader.fitted_);
}

void ImageView::set_scale(const ColourScale& scale) {
    figure_.scale = scale;
    redraw();
}

void ImageView::set_echo(const std::optional<Pick>& echo) {
    echo_ = echo;
    overlay_->update();
}

void ImageView::set_tag(const QString& tag) {
    tag_ = tag;
    overlay_->update();
}

void ImageView::set_limits(Range limits) {
    figure_.scale.limits = limits;
    emit scale_changed();
    redraw();
}

void ImageView::set_look(const QString& colour_map, Stretch stretch) {
    figure_.scale.set_look(colour_map, stretch);
    emit scale_changed();
    redraw();
}

void ImageView::set_overlays(bool grid, bool outlines) {
    figure_.shows_grid = grid;
    figure_.shows_outlines = outlines;
    redraw();
}

void ImageView::set_ceiling(float ceiling) {
    figure_.scale.ceiling = ceiling;
    emit scale_changed();
    redraw();
}

void ImageView::set_marker(const Place& place) {
    if (!drawing_ && !(marker_ && marker_->start == place.start && marker_->end == place.end)) {
        marker_ = place;
        redraw();
    }
}

void ImageView::bring_into_view(ImagePoint point) {
    if (!figure_.pixel_at(figure_.to_page(point))) {
        figure_.centre = point;
        view_moved();
    }
}

void ImageView::fit() {
    figure_.zoom = 0;
    view_moved();
}

void ImageView::zoom_by(double factor) {
    zoom_about(QRectF(figure_.area).center(), factor);
}

QString ImageView::display_path() const {
    if (canvas_ == nullptr) {
        return "painted without OpenGL";
    }
    return canvas_->used_interop() ? "CUDA–OpenGL interop" : "OpenGL, through the host";
}

void ImageView::zoom_about(QPointF point, double factor) {
    if (!figure_.layer.raster) {
        return;
    }
    const ImagePoint before = figure_.to_image(point);
    figure_.zoom = lesser(figure_.zoom * factor, most_zoom);
    const ImagePoint after = figure_.to_image(point);
    figure_.centre = {figure_.centre.x + before.x - after.x, figure_.centre.y + before.y - after.y};
    view_moved();
}

void ImageView::view_moved() {
    confine();
    emit panned();
}

/// Keeps the image from being lost: it is no smaller than fits, and leaves no gap that it could fill.
void ImageView::confine() {
    if (!figure_.layer.raster) {
        return;
    }
    fitted_ = figure_.zoom <= figure_.zoom_to_fit();
    if (fitted_) {
        figure_.fit();
    }
    const auto confined = [&](double centre, int pixels, double pixels_in_view) {
        const double half = lesser(std::abs(pixels_in_view), 1.0 * pixels) / 2;
        return clamped(centre, half - 0.5, pixels - half - 0.5);
    };
    const Shape shape = figure_.layer.raster->shape();
    figure_.centre = {confined(figure_.centre.x, shape.columns, figure_.area.width() / figure_.pixel_size().x()),
                      confined(figure_.centre.y, shape.rows, figure_.area.height() / figure_.pixel_size().y())};
    if (pointer_) {
        report_pointer();
    }
    redraw();
}

void ImageView::redraw() {
    if (canvas_ != nullptr) {
        canvas_->update();
    }
    overlay_->update();
}

void ImageView::report_pointer() {
    const auto pixel = pointer_ ? figure_.pixel_at(*pointer_) : std::nullopt;
    emit pointed(pixel ? read_out(figure_.layer, *pixel) : QString());
    emit pointer_moved(pixel ? std::optional(pick_at(figure_.layer, {*pixel})) : std::nullopt);
    if (drawing_ || (figure_.layer.overlay && !figure_.layer.overlay->cursor_boxes.empty())) {
        overlay_->update();
    }
}

bool ImageView::eventFilter(QObject* watched, QEvent* event) {
    if (event->type() == QEvent::Paint && figure_.layer.raster) {
        paint_overlay();
    }
    return QWidget::eventFilter(watched, event);
}

void ImageView::paint_overlay() {
    QPainter painter(overlay_);
    if (canvas_ == nullptr) {
        if (const Excerpt excerpt = figure_.excerpt(devicePixelRatioF()); excerpt != cells_excerpt_) {
            cells_ = read_or_blank(*figure_.layer.raster, excerpt);
            cells_excerpt_ = excerpt;
            QMetaObject::invokeMethod(this, &ImageView::pixels_shown, Qt::QueuedConnection);
        }
        paint_pixels(painter, figure_, cells_, devicePixelRatioF());
    }
    if (std::exchange(has_new_marks_, false)) {
        QMetaObject::invokeMethod(this, &ImageView::pixels_shown, Qt::QueuedConnection);
    }
    paint_annotations(painter, figure_, palette());
    painter.setClipRect(figure_.frame());
    paint_echo_and_tag(painter);
    if (box_) {
        paint_box(painter, *box_);
    }
    if (marker_) {
        paint_marker(painter, *marker_);
    }
    if (const auto pixel = pointer_ ? figure_.pixel_at(*pointer_) : std::nullopt; pixel && figure_.layer.overlay) {
        paint_cursor_boxes(painter, *pixel);
    }
}

void ImageView::paint_echo_and_tag(QPainter& painter) const {
    painter.setPen(Qt::white);
    if (const auto place = place_on(figure_.layer, echo_)) {
        const QPointF point = figure_.to_page(ImagePoint{1.0 * place->start.column, 1.0 * place->start.row});
        painter.drawLine(point - QPointF(8, 0), point + QPointF(8, 0));
        painter.drawLine(point - QPointF(0, 8), point + QPointF(0, 8));
    }
    if (!tag_.isEmpty()) {
        const QRect box =
            painter.boundingRect(figure_.frame().adjusted(0, 0, -6, -3), Qt::AlignBottom | Qt::AlignRight, tag_);
        painter.fillRect(box.adjusted(-6, -3, 6, 3), QColor(0, 0, 0, 170));
        painter.drawText(box, 0, tag_);
    }
}

void ImageView::measure_box() {
    try {
        box_text_ = box_ ? QString::fromStdString(describe_box(*figure_.layer.raster, *box_)) : QString();
    } catch (const std::exception& error) {
        box_text_ = error.what();
    }
    overlay_->update();
}

void ImageView::paint_box(QPainter& painter, const Region& box) const {
    const QRect frame = figure_.frame();
    const QRect label =
        painter.boundingRect(frame.adjusted(4, 0, -4, -2), Qt::AlignBottom | Qt::TextWordWrap, box_text_);
    painter.setPen(QPen(Qt::white, 1, Qt::DashLine));
    painter.drawRect(figure_.to_page(box));
    painter.fillRect(label.adjusted(-4, -2, 4, 2), QColor(0, 0, 0, 170));
    painter.drawText(label, Qt::TextWordWrap, box_text_);
}

void ImageView::drag_contrast(QPointF shift) {
    const double width = limits_at_press_.high - limits_at_press_.low;
    const double middle = limits_at_press_.low + width * (0.5 + 2 * shift.x() / figure_.area.width());
    const double half = width / 2 * std::exp2(8 * shift.y() / figure_.area.height());
    emit limits_dragged({middle - half, middle + half});
}

void ImageView::paint_marker(QPainter& painter, const Place& place) const {
    const auto on_page = [&](Pixel pixel) { return figure_.to_page(ImagePoint{1.0 * pixel.column, 1.0 * pixel.row}); };
    const QPointF point = on_page(place.start);
    if (place.end) {
        painter.setRenderHint(QPainter::Antialiasing);
        for (const QPen& pen : {QPen(Qt::black, 3.5), QPen(Qt::white, 1.5)}) {
            painter.setPen(pen);
            painter.drawLine(point, on_page(*place.end));
            painter.drawEllipse(point, 3, 3);
        }
        return;
    }
    // In the colours of the two cuts, and clear of the pixel itself.
    for (const auto& [colour, along] : {std::pair{first_accent, QPointF(1, 0)}, {second_accent, QPointF(0, 1)}}) {
        const double gap = 9 + std::abs(QPointF::dotProduct(figure_.pixel_size(), along)) / 2;
        painter.setPen(QPen(QColor(colour), 2));
        painter.drawLine(point + along * gap, point + along * (gap + 7));
        painter.drawLine(point - along * gap, point - along * (gap + 7));
    }
}

void ImageView::paint_cursor_boxes(QPainter& painter, Pixel pixel) const {
    std::size_t count = 0;
    for (const Pixel reach : figure_.layer.overlay->cursor_boxes) {
        const QRectF box = figure_.to_page(
            Region{{pixel.row - reach.row, pixel.column - reach.column}, {2 * reach.row + 1, 2 * reach.column + 1}});
        painter.setPen(QPen(Qt::white, 1, count++ == 0 ? Qt::SolidLine : Qt::DotLine));
        painter.drawRect(box);
    }
}

void ImageView::resizeEvent(QResizeEvent* /*event*/) {
    figure_.lay_out(size(), font());
    overlay_->setGeometry(rect());
    if (canvas_ != nullptr) {
        canvas_->setGeometry(figure_.area);
    }
    if (fitted_) {
        fit();
    } else {
        view_moved();
    }
}

void ImageView::wheelEvent(QWheelEvent* event) {
    zoom_about(event->position(), std::exp2(event->angleDelta().y() / 360.0));
}

void ImageView::mousePressEvent(QMouseEvent* event) {
    pressed_at_ = event->position();
    dragging_ = false;
    const auto pixel = figure_.pixel_at(event->position());
    drawing_ = pixel && event->modifiers().testFlag(Qt::ShiftModifier);
    limits_at_press_ = figure_.scale.limits;
    if (event->modifiers() == Qt::ControlModifier) { // a click alone removes the box
        box_corner_ = pixel;
        box_.reset();
        measure_box();
    }
    if (pixel && drawing_) {
        marker_ = {*pixel};
    }
}

void ImageView::mouseMoveEvent(QMouseEvent* event) {
    pointer_ = event->position();
    const auto pixel = figure_.pixel_at(*pointer_);
    if (event->buttons() == Qt::RightButton && pressed_at_ && figure_.layer.raster) {
        drag_contrast(*pointer_ - *pressed_at_);
    } else if (box_corner_) {
        if (pixel) {
            box_ = {{lesser(pixel->row, box_corner_->row), lesser(pixel->column, box_corner_->column)},
                    {std::abs(pixel->row - box_corner_->row) + 1, std::abs(pixel->column - box_corner_->column) + 1}};
            measure_box();
        }
    } else if (drawing_ && marker_ && pixel) {
        marker_->end = pixel;
        emit picked(*marker_);
    } else if (!drawing_ && figure_.layer.raster && pressed_at_ &&
               (dragging_ || (*pointer_ - *pressed_at_).manhattanLength() > 4)) {
        figure_.centre = figure_.to_image(QRectF(figure_.area).center() - (*pointer_ - *pressed_at_));
        pressed_at_ = pointer_;
        dragging_ = true;
        view_moved();
    }
    report_pointer();
}

void ImageView::mouseReleaseEvent(QMouseEvent* event) {
    if (const auto pixel = figure_.pixel_at(event->position());
        pixel && pressed_at_ && !dragging_ && !drawing_ && !box_corner_ && event->button() == Qt::LeftButton) {
        emit picked({*pixel});
    }
    pressed_at_.reset();
    box_corner_.reset();
    drawing_ = false;
}

void ImageView::mouseDoubleClickEvent(QMouseEvent* /*event*/) {
    fit();
}

void ImageView::leaveEvent(QEvent* /*event*/) {
    pointer_.reset();
    report_pointer();
}

} // namespace phasor
