#include "app/window/sweep_view.hpp"

#include "widgets/chart_plot.hpp"
#include "widgets/figures/colour_scale.hpp"

#include <QHeaderView>
#include <QTableWidget>

#include <algorithm>

namespace phasor {
namespace {

Range range_of(const std::vector<SweepPoint>& points, const Metric& metric) {
    Range range{HUGE_VAL, -HUGE_VAL};
    for (const SweepPoint& point : points) {
        range = {lesser(range.low, point.value(metric.name)), greater(range.high, point.value(metric.name))};
    }
    return range;
}

bool spans_decades(Range range) {
    return range.low > 0 && range.high > 30 * range.low;
}

QStringList headings(const SweepAxis& axis) {
    QStringList texts;
    for (const std::string& value : axis.values) {
        texts.push_back(QString::fromStdString(axis.parameter + " " + value));
    }
    return texts;
}

} // namespace

SweepView::SweepView() : map_(new QTableWidget), plot_(new ChartPlot) {
    map_->setObjectName("heat-map");
    map_->setEditTriggers(QTableWidget::NoEditTriggers);
    map_->setSelectionMode(QTableWidget::SingleSelection);
    map_->setFrameShape(QFrame::NoFrame);
    map_->horizontalHeader()->setSectionResizeMode(QHeaderView::Stretch);
    map_->verticalHeader()->setSectionResizeMode(QHeaderView::Stretch);
    addWidget(map_);
    addWidget(plot_);
    setHandleWidth(1);
    setSizes({600, 400});
    for (const auto signal : {&QTableWidget::cellClicked, &QTableWidget::cellActivated}) {
        connect(map_, signal, this, [this](int row, int column) { emit chosen({row, column}); });
    }
    connect(plot_, &ChartPlot::point_clicked, this, [this](std::size_t index) { emit chosen(plotted_.at(index)); });
}

void SweepView::fill_map(const Sweep& sweep, const std::vector<SweepPoint>& points, const Metric& metric) {
    map_->clearContents();
    map_->setRowCount(sweep.shape().rows);
    map_->setColumnCount(sweep.shape().columns);
    map_->setVerticalHeaderLabels(headings(sweep.axes.front()));
    map_->setHorizontalHeaderLabels(sweep.axes.size() > 1 ? headings(sweep.axes.back())
                                                          : QStringList{QString::fromStdString(metric.label)});
    const Range range = range_of(points, metric);
    ColourScale colours;
    colours.set_look("viridis", Stretch::linear);
    for (const SweepPoint& point : points) {
        const auto found = std::ranges::find(point.metrics, metric.name, &Metric::name);
        auto* cell = new QTableWidgetItem(found != point.metrics.end() ? QString::fromStdString(found->text)
                                          : point.failure.empty()      ? "none"
                                                                       : "failed");
        cell->setTextAlignment(Qt::AlignCenter);
        cell->setToolTip("<p>" +
                         QString::fromStdString(point.failure.empty() ? "Click to restore this run" : point.failure)
                             .toHtmlEscaped() +
                         "</p>");
        if (found != point.metrics.end()) {
            const double share = spans_decades(range)
                                     ? std::log(found->value / range.low) / std::log(range.high / range.low)
                                 : range.high > range.low ? (found->value - range.low) / (range.high - range.low)
                                                          : 0.5;
            const double merit = metric.more_is_better ? share : 1 - share;
            cell->setText(
                cell->text() +
                (metric.name == time_metric
                     ? ""
                     : ", in " + QString::fromStdString(point.metrics.front().text).replace(' ', QChar::Nbsp)));
            cell->setBackground(QColor(colours.colour(static_cast<float>(merit))));
            cell->setForeground(merit > 0.6 ? Qt::black : Qt::white);
        }
        map_->setItem(point.place.row, point.place.column, cell);
    }
}

void SweepView::show_points(const Sweep& sweep, const std::vector<SweepPoint>& points, const Metric& x,
                            const Metric& y) {
    fill_map(sweep, points, y);
    Series all{"runs", Series::Style::points};
    Series best{"frontier"};
    plotted_.clear();
    for (const SweepPoint& point : points) {
        if (std::isfinite(point.value(x.name) + point.value(y.name))) {
            all.x.push_back(point.value(x.name));
            all.y.push_back(point.value(y.name));
            plotted_.push_back(point.place);
        }
    }
    for (const std::size_t index : frontier(points, x, y)) {
        best.x.push_back(points[index].value(x.name));
        best.y.push_back(points[index].value(y.name));
    }
    plot_->show_chart({.title = "Click a run to restore it",
                       .x_label = x.label,
                       .y_label = y.label,
                       .series = {all, best},
                       .y_is_logarithmic = spans_decades(range_of(points, y))});
}

} // namespace phasor
