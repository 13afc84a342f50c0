#include "widgets/array_plot.hpp"

#include "widgets/figures/palette.hpp"

#include <fmt/format.h>
#include <qcustomplot.h>

namespace phasor {

ArrayPlot::ArrayPlot() {
    setObjectName("array");
    plot().graph()->setScatterStyle({QCPScatterStyle::ssDisc, QColor(second_accent), 5});
    plot().graph()->setAntialiasedScatters(true);
    plot().setContextMenuPolicy(Qt::PreventContextMenu);
    plot().setToolTip("Drag a station, double-click to add one, or right-click to remove one. Scroll to zoom.");

    connect(&plot(), &QCustomPlot::mousePress, this, [this](const QMouseEvent* event) {
        const auto index = point_near(event->position());
        dragged_ = event->button() == Qt::LeftButton ? index : std::nullopt;
        has_moved_ = false;
        pressed_at_ = event->position();
        if (index && event->button() == Qt::RightButton && points_.x.size() > 2) {
            for (std::vector<double>* values : {&points_.x, &points_.y}) {
                values->erase(values->begin() + static_cast<std::ptrdiff_t>(*index));
            }
            announce(fmt::format("remove {}", *index + 1), false);
        }
    });
    connect(&plot(), &QCustomPlot::mouseMove, this, [this](const QMouseEvent* event) {
        if (dragged_ && (has_moved_ || (event->position() - pressed_at_).manhattanLength() > 3)) {
            announce(fmt::format("move {} {}", *dragged_ + 1, place(*dragged_, event->position())),
                     std::exchange(has_moved_, true));
        }
    });
    connect(&plot(), &QCustomPlot::mouseRelease, this, [this] { dragged_.reset(); });
    connect(&plot(), &QCustomPlot::mouseDoubleClick, this, [this](const QMouseEvent* event) {
        if (event->button() == Qt::LeftButton && !points_.x.empty()) {
            points_.x.emplace_back();
            points_.y.emplace_back();
            announce("add " + place(points_.x.size() - 1, event->position()), false);
        }
    });
    connect(&plot(), &QCustomPlot::mouseWheel, this,
            [this](const QWheelEvent* event) { zoom_by(std::exp2(event->angleDelta().y() / 360.0)); });
}

void ArrayPlot::show_array(const std::shared_ptr<const Scatter>& scatter) {
    if (!dragged_) {
        points_ = *scatter;
        show_points(scatter);
    }
}

std::optional<std::size_t> ArrayPlot::point_near(QPointF position) const {
    std::optional<std::size_t> nearest;
    double reach = 9;
    for (std::size_t index = 0; index < points_.x.size(); ++index) {
        if (const double distance =
                QLineF(plot().graph()->coordsToPixels(points_.x[index], points_.y[index]), position).length();
            distance < reach) {
            reach = distance;
            nearest = index;
        }
    }
    return nearest;
}

std::string ArrayPlot::place(std::size_t index, QPointF position) {
    plot().graph()->pixelsToCoords(position, points_.x[index], points_.y[index]);
    return fmt::format("{:.1f} {:.1f}", points_.x[index], points_.y[index]);
}

void ArrayPlot::announce(const std::string& edit, bool replaces_last) {
    plot().graph()->setData({points_.x.begin(), points_.x.end()}, {points_.y.begin(), points_.y.end()});
    redraw();
    emit edited(points_.parameter, edit, replaces_last);
}

} // namespace phasor
