#include "widgets/result_plots.hpp"

#include "core/base/error.hpp"
#include "core/base/inspection.hpp"
#include "widgets/figure.hpp"
#include "widgets/theme.hpp"

#include <qcustomplot.h>

namespace phasor {

CutPlot::CutPlot() : Plot("Cuts") {
    setObjectName("cuts");
    for (const auto& [colour, name] : {std::pair{first_accent, "along x"}, {second_accent, "along y"}}) {
        QCPGraph* graph = plot().addGraph();
        graph->setPen(QColor(colour));
        graph->setName(name);
    }
    show_legend();
    plot().setInteractions(QCP::iRangeDrag | QCP::iRangeZoom);
    plot().axisRect()->setRangeDrag(Qt::Horizontal);
    plot().axisRect()->setRangeZoom(Qt::Horizontal);
    plot().setToolTip("Click the image to move the cuts. Scroll to zoom, and drag to pan.");
}

void CutPlot::show_cuts(const Layer& layer, Pixel pixel) {
    constexpr int pixels_shown = 60; // to each side, at first
    const Shape shape = layer.raster->shape();
    const double reach = pixels_shown * pixel_width(layer.frame);
    QString unit = "pixels";
    double scale = 1;
    if (const auto* sky = std::get_if<SkyFrame>(&layer.frame)) { // the unit in which the reach would be written
        unit = QString::fromStdString(format_quantity(reach, Dimension::angle)).section(' ', 1);
        scale = sky->cell / parse_quantity("1" + unit.toStdString(), Dimension::angle);
    }

    const auto fill = [&](int graph, const Excerpt& line, int middle) {
        const std::vector<float> values = read_or_blank(*layer.raster, line);
        QVector<QCPGraphData> points;
        for (int i = 0; i < std::ssize(values); ++i) {
            points.push_back({(i - middle) * scale, values[i]});
        }
        plot().graph(graph)->data()->set(points, true);
    };
    plot().legend->setVisible(true);
    fill(0, {.shape = {1, shape.columns}, .first_row = 1.0 * pixel.row}, pixel.column);
    fill(1, {.shape = {shape.rows, 1}, .first_column = 1.0 * pixel.column}, pixel.row);

    if (std::exchange(reach_, reach) != reach) {
        plot().xAxis->setRange(-pixels_shown * scale, pixels_shown * scale);
    }
    plot().xAxis->setLabel("offset (" + unit + ")");
    plot().yAxis->setLabel(QString::fromStdString(layer.unit));
    plot().yAxis->rescale();
    if (layer.unit == "dB") { // nulls reach down without end
        plot().yAxis->setRangeLower(std::max(plot().yAxis->range().lower, plot().yAxis->range().upper - 60));
    }
    plot().yAxis->scaleRange(1.1);
    set_title(QString("Cuts through x %1, y %2").arg(pixel.column).arg(pixel.row));
    redraw();
}

void CutPlot::show_profile(const Layer& layer, Pixel from, Pixel to) {
    const std::vector<Pixel> pixels = pixels_between(from, to);
    QVector<QCPGraphData> points;
    try {
        for (std::size_t index = 0; const double value : layer.raster->values_at(pixels)) {
            const Pixel pixel = pixels[index++];
            points.push_back({std::hypot(pixel.row - from.row, pixel.column - from.column), value});
        }
    } catch (const Error&) { // the device has failed, which the next run will report
        return;
    }
    plot().graph(0)->data()->set(points, true);
    plot().graph(1)->data()->clear();
    plot().legend->setVisible(false);
    plot().rescaleAxes();
    plot().xAxis->setLabel("distance (pixels)");
    plot().yAxis->setLabel(QString::fromStdString(layer.unit));
    reach_ = 0;
    set_title(
        QString("Profile from x %1, y %2 to x %3, y %4").arg(from.column).arg(from.row).arg(to.column).arg(to.row));
    redraw();
}

ScatterPlot::ScatterPlot() : Plot({}) {
    QCPGraph* graph = plot().addGraph();
    QColor colour(first_accent);
    colour.setAlpha(170);
    graph->setLineStyle(QCPGraph::lsNone);
    graph->setScatterStyle({QCPScatterStyle::ssDot, colour, 1});
    graph->setAdaptiveSampling(false);
    graph->setAntialiasedScatters(false);
    connect(&plot(), &QCustomPlot::afterLayout, this, [this] { // equal scales, whatever the widget's shape
        const QSizeF size = plot().axisRect()->size().expandedTo({1, 1});
        const QSizeF reach = size * extent_ / std::min(size.width(), size.height());
        plot().xAxis->setRange(-reach.width(), reach.width());
        plot().yAxis->setRange(-reach.height(), reach.height());
    });
}

void ScatterPlot::show_points(const std::shared_ptr<const Scatter>& scatter) {
    if (std::exchange(shown_, scatter) == scatter) {
        return;
    }
    extent_ = 1e-9;
    for (std::size_t i = 0; i < scatter->x.size(); ++i) {
        extent_ = std::max({extent_, 1.05 * std::abs(scatter->x[i]), 1.05 * std::abs(scatter->y[i])});
    }
    plot().graph()->setData({scatter->x.begin(), scatter->x.end()}, {scatter->y.begin(), scatter->y.end()});
    plot().xAxis->setLabel(QString::fromStdString(scatter->x_label));
    plot().yAxis->setLabel(QString::fromStdString(scatter->y_label));
    set_title(QString::fromStdString(scatter->title));
    plot().replot(); // the ticks are laid out before the ranges follow the new extent
    redraw();
}

StagePlot::StagePlot() : Plot("Time by stage") {
    auto* bars = new QCPBars(plot().yAxis, plot().xAxis);
    bars->setPen(Qt::NoPen);
    bars->setBrush(QColor(first_accent));
    bars->setWidth(0.6);
    plot().xAxis->setVisible(false);
    for (QCPAxis* names : {plot().yAxis, plot().yAxis2}) {
        names->setVisible(true);
        names->setRangeReversed(true);
        names->setBasePen(Qt::NoPen);
        names->setTickPen(Qt::NoPen);
        names->setTickLabelFont(plot().font());
        names->grid()->setVisible(false);
    }
    plot().yAxis2->setTickLabelColor(QApplication::palette().text().color());
}

void StagePlot::show_stages(const std::vector<StageTime>& stages) {
    const auto names = QSharedPointer<QCPAxisTickerText>::create();
    const auto times = QSharedPointer<QCPAxisTickerText>::create();
    auto& bars = *static_cast<QCPBars*>(plot().plottable(0));
    bars.data()->clear();
    double place = 0;
    double longest = 0;
    for (const StageTime& stage : stages) {
        names->addTick(place, QString::fromStdString(stage.name));
        times->addTick(place, QString::fromStdString(format_milliseconds(stage.milliseconds)));
        bars.addData(place++, stage.milliseconds);
        longest = std::max(longest, stage.milliseconds);
    }
    plot().yAxis->setTicker(names);
    plot().yAxis2->setTicker(times);
    for (QCPAxis* axis : {plot().yAxis, plot().yAxis2}) {
        axis->setRange(-0.5, std::max(place, 6.0) - 0.5);
    }
    plot().xAxis->setRange(0, longest);
    redraw();
}

} // namespace phasor
