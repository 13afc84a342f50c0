#include "widgets/histogram_plot.hpp"

#include "widgets/theme.hpp"

#include <qcustomplot.h>

namespace phasor {

HistogramPlot::HistogramPlot() : Plot("Histogram"), band_(new QCPItemRect(&plot())) {
    QCPGraph* graph = plot().addGraph();
    graph->setLineStyle(QCPGraph::lsStepCenter);
    graph->setPen(Qt::NoPen);
    graph->setBrush(QApplication::palette().placeholderText().color().darker(130));
    plot().yAxis->setVisible(false);
    plot().setCursor(Qt::SizeHorCursor);
    plot().setToolTip("Drag the limits of the colour scale. Counts are on a logarithmic axis.");

    QColor tint(second_accent);
    for (QCPItemStraightLine*& handle : handles_) {
        handle = new QCPItemStraightLine(&plot());
        handle->setPen(QPen(tint, 2));
        handle->point2->setCoords(0, 1);
    }
    tint.setAlpha(22);
    band_->setPen(Qt::NoPen);
    band_->setBrush(tint);

    connect(&plot(), &QCustomPlot::mousePress, this, [this](QMouseEvent* event) {
        dragging_high_ = plot().xAxis->pixelToCoord(event->position().x()) > (limits_.low + limits_.high) / 2;
        drag_to(event->position().x());
    });
    connect(&plot(), &QCustomPlot::mouseMove, this, [this](QMouseEvent* event) { drag_to(event->position().x()); });
    connect(&plot(), &QCustomPlot::mouseRelease, this, [this] {
        dragging_high_.reset();
        frame_limits();
    });
}

void HistogramPlot::show_values(const Layer& layer, Range limits) {
    sample_ = layer.sorted_sample;
    limits_ = limits;
    frame_limits();
}

/// Shows the limits with room to drag them outward.
void HistogramPlot::frame_limits() {
    constexpr int bins = 120;
    if (!sample_) {
        return;
    }
    const double width = limits_.high - limits_.low;
    const QCPRange range(limits_.low - 0.25 * width, limits_.high + 0.35 * width);
    const auto count_below = [&](int edge) {
        return std::ranges::lower_bound(*sample_, range.lower + range.size() * edge / bins) - sample_->begin();
    };
    QVector<QCPGraphData> counts;
    double highest = 1;
    for (int bin = 0; bin < bins; ++bin) {
        counts.push_back(
            {range.lower + range.size() * (bin + 0.5) / bins, std::log1p(count_below(bin + 1) - count_below(bin))});
        highest = std::max(highest, counts.back().value);
    }
    plot().graph()->data()->set(counts, true);
    plot().xAxis->setRange(range);
    plot().yAxis->setRange(0, 1.05 * highest);
    place_handles();
}

void HistogramPlot::place_handles() {
    for (const auto& [handle, value] : {std::pair{handles_[0], limits_.low}, {handles_[1], limits_.high}}) {
        handle->point1->setCoords(value, 0);
        handle->point2->setCoords(value, 1);
    }
    band_->topLeft->setCoords(limits_.low, plot().yAxis->range().upper);
    band_->bottomRight->setCoords(limits_.high, 0);
    set_title(QString("Histogram, colours from %1 to %2").arg(limits_.low, 0, 'g', 3).arg(limits_.high, 0, 'g', 3));
    redraw();
}

void HistogramPlot::drag_to(double x) {
    if (!dragging_high_ || !sample_) {
        return;
    }
    const double value = plot().xAxis->pixelToCoord(x);
    const double gap = plot().xAxis->range().size() / 200;
    if (*dragging_high_) {
        limits_.high = std::max(value, limits_.low + gap);
    } else {
        limits_.low = std::min(value, limits_.high - gap);
    }
    place_handles();
    emit limits_dragged(limits_);
}

} // namespace phasor
