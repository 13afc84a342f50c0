#include "widgets/chart_plot.hpp"

#include "widgets/theme.hpp"

#include <qcustomplot.h>

namespace phasor {

ChartPlot::ChartPlot() : Plot({}), band_(new QCPItemRect(&plot())) {
    show_legend();
    // Above the axes, in one line, where it hides no curve.
    plot().plotLayout()->insertRow(0);
    plot().plotLayout()->addElement(0, 0, plot().legend);
    plot().plotLayout()->setRowStretchFactor(0, 0.001);
    plot().plotLayout()->setRowSpacing(0);
    plot().legend->setFillOrder(QCPLayoutGrid::foColumnsFirst);
    plot().legend->setMargins({6, 3, 0, 3});
    plot().legend->setIconTextPadding(3);
    plot().axisRect()->setMinimumMargins({4, 2, 10, 2});

    plot().xAxis->ticker()->setTickCount(3);
    band_->setPen(Qt::NoPen);
    band_->setBrush(QColor(128, 160, 200, 40));
    band_->topLeft->setTypeY(QCPItemPosition::ptAxisRectRatio);
    band_->bottomRight->setTypeY(QCPItemPosition::ptAxisRectRatio);
    plot().setInteractions(QCP::iRangeDrag | QCP::iRangeZoom);
    plot().axisRect()->setRangeDrag(Qt::Horizontal);
    plot().axisRect()->setRangeZoom(Qt::Horizontal);
    connect(&plot(), &QCustomPlot::mousePress, this, [this](const QMouseEvent* event) {
        std::pair<double, std::size_t> nearest{12, first_.x.size()};
        for (std::size_t index = 0; index < first_.x.size(); ++index) {
            const QPointF point(plot().xAxis->coordToPixel(first_.x[index]),
                                plot().yAxis->coordToPixel(first_.y[index]));
            nearest = std::min(nearest, {QLineF(point, event->position()).length(), index});
        }
        if (nearest.second < first_.x.size() && event->button() == Qt::LeftButton) {
            emit point_clicked(nearest.second);
        }
    });
}

void ChartPlot::add_series(const Series& series, const QColor& colour) {
    QCPGraph* graph = plot().addGraph();
    graph->setName(QString::fromStdString(series.name));
    graph->setData({series.x.begin(), series.x.end()}, {series.y.begin(), series.y.end()});
    graph->setPen(QPen(colour, 1, series.style == Series::Style::dashed ? Qt::DashLine : Qt::SolidLine));
    if (series.style == Series::Style::dashed) {
        graph->setLayer("grid"); // behind what was measured
    } else if (series.style == Series::Style::points || series.style == Series::Style::dots) {
        graph->setLineStyle(QCPGraph::lsNone);
        graph->setScatterStyle({QCPScatterStyle::ssDisc, colour, series.style == Series::Style::dots ? 1.5 : 4});
    }
}

void ChartPlot::show_chart(const Chart& chart, const std::vector<Series>& ghosts) {
    first_ = chart.series.empty() ? Series() : chart.series.front();
    const auto ticker = chart.y_is_logarithmic ? QSharedPointer<QCPAxisTicker>(new QCPAxisTickerLog)
                                               : QSharedPointer<QCPAxisTicker>::create();
    ticker->setTickCount(4);
    plot().yAxis->setTicker(ticker);
    plot().yAxis->setScaleType(chart.y_is_logarithmic ? QCPAxis::stLogarithmic : QCPAxis::stLinear);
    plot().clearGraphs();
    plot().legend->simplify();
    for (std::size_t index = 0; index < chart.series.size(); ++index) {
        add_series(chart.series[index], curve_colours.at(index % curve_colours.size()));
    }
    plot().rescaleAxes();
    plot().yAxis->scaleRange(1.08);
    plot().xAxis->scaleRange(first_.style == Series::Style::points ? 1.08 : 1);
    for (const Series& ghost : ghosts) {
        add_series(ghost, QColor(140, 146, 158, 150));
        plot().graph()->setName("previous");
        plot().graph()->setLayer("grid");
    }
    if (chart.y_range) {
        plot().yAxis->setRange(chart.y_range->low, chart.y_range->high);
    }
    band_->setVisible(chart.shaded.has_value());
    band_->topLeft->setCoords(chart.shaded.value_or(Range{}).low, 0);
    band_->bottomRight->setCoords(chart.shaded.value_or(Range{}).high, 1);
    plot().xAxis->setLabel(QString::fromStdString(chart.x_label));
    plot().yAxis->setLabel(QString::fromStdString(chart.y_label));
    set_title(QString::fromStdString(chart.title));
    redraw();
}

} // namespace phasor
