#include "widgets/image_view.hpp"

#include "widgets/figure_painter.hpp"
#include "widgets/gl_canvas.hpp"
#include "widgets/theme.hpp"

#include <QMouseEvent>
#include <QPainter>

namespace phasor {
namespace {

constexpr double most_zoom = 128;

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

} // namespace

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
    setMinimumSize(360, 260);
}

ImageView::~ImageView() {
    delete canvas_; // before the figure that it draws
}

void ImageView::set_layer(const Layer& layer) {
    const auto centre =
        figure_.layer.raster && !fitted_ ? carried(figure_.centre, figure_.layer.frame, layer.frame) : std::nullopt;
    const double growth = pixel_width(layer.frame) / pixel_width(figure_.layer.frame);
    figure_.layer = layer;
    cells_excerpt_ = {};
    if (centre) {
        figure_.centre = *centre;
        figure_.zoom = lesser(figure_.zoom * growth, most_zoom);
        view_moved();
    } else {
        fit();
    }
}

void ImageView::set_limits(Range limits) {
    figure_.scale.limits = limits;
    redraw();
}

void ImageView::set_look(const QString& colour_map, Stretch stretch) {
    figure_.scale.set_look(colour_map, stretch);
    redraw();
}

void ImageView::set_overlays(bool grid, bool outlines) {
    figure_.shows_grid = grid;
    figure_.shows_outlines = outlines;
    redraw();
}

void ImageView::set_marker(Pixel pixel) {
    marker_ = pixel;
    redraw();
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
    const ImagePoint before = figure_.to_image(point);
    figure_.zoom = lesser(figure_.zoom * factor, most_zoom);
    const ImagePoint after = figure_.to_image(point);
    figure_.centre = {figure_.centre.x + before.x - after.x, figure_.centre.y + before.y - after.y};
    view_moved();
}

/// Keeps the image from being lost: it is no smaller than fits, and leaves no gap that it could fill.
void ImageView::view_moved() {
    if (!figure_.layer.raster) {
        return;
    }
    fitted_ = figure_.zoom <= figure_.zoom_to_fit();
    if (fitted_) {
        figure_.fit();
    }
    const auto confined = [&](double centre, int pixels, int page) {
        const double half = lesser(page / figure_.zoom, 1.0 * pixels) / 2;
        return clamped(centre, half - 0.5, pixels - half - 0.5);
    };
    const Shape shape = figure_.layer.raster->shape();
    figure_.centre = {confined(figure_.centre.x, shape.columns, figure_.area.width()),
                      confined(figure_.centre.y, shape.rows, figure_.area.height())};
    report_pointer();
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
    paint_annotations(painter, figure_, palette());
    if (marker_) { // in the colours of the two cuts, and clear of the pixel itself
        const QPointF point = figure_.to_page(ImagePoint{1.0 * marker_->column, 1.0 * marker_->row});
        const double gap = 7 + figure_.zoom / 2;
        painter.setClipRect(figure_.frame());
        for (const auto& [colour, along] : {std::pair{first_accent, QPointF(1, 0)}, {second_accent, QPointF(0, 1)}}) {
            painter.setPen(QPen(QColor(colour), 2));
            painter.drawLine(point + along * gap, point + along * (gap + 7));
            painter.drawLine(point - along * gap, point - along * (gap + 7));
        }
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
}

void ImageView::mouseMoveEvent(QMouseEvent* event) {
    pointer_ = event->position();
    if (pressed_at_ && (dragging_ || (*pointer_ - *pressed_at_).manhattanLength() > 4)) {
        const QPointF shift = (*pointer_ - *pressed_at_) / figure_.zoom;
        figure_.centre = {figure_.centre.x - shift.x(), figure_.centre.y + shift.y()};
        pressed_at_ = pointer_;
        dragging_ = true;
        view_moved();
    } else {
        report_pointer();
    }
}

void ImageView::mouseReleaseEvent(QMouseEvent* event) {
    if (const auto pixel = figure_.pixel_at(event->position()); pixel && pressed_at_ && !dragging_) {
        emit clicked(*pixel);
    }
    pressed_at_.reset();
}

void ImageView::mouseDoubleClickEvent(QMouseEvent* /*event*/) {
    fit();
}

void ImageView::leaveEvent(QEvent* /*event*/) {
    pointer_.reset();
    report_pointer();
}

} // namespace phasor
