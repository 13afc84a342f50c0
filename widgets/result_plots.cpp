#include "widgets/result_plots.hpp"

#include "core/base/error.hpp"
#include "core/image/inspection.hpp"
#include "widgets/figures/figure.hpp"
#include "widgets/theme.hpp"

#include <qcustomplot.h>

namespace phasor {
namespace {

/// Fills two graphs from `first_graph` on, or empties them. `scale` is for a pixel of the layer that was picked in.
void fill_cuts(const QCustomPlot& plot, int first_graph, const Layer* layer, const Pick& pick, double scale) {
    const auto place = layer != nullptr ? place_on(*layer, pick) : std::nullopt;
    for (const bool along_x : {true, false}) {
        QVector<QCPGraphData> points;
        if (place) {
            const auto [row, column] = place->start;
            const Shape shape = layer->raster->shape();
            const auto* plain = std::get_if<PlainFrame>(&layer->frame);
            const double step =
                scale * (along_x || plain == nullptr ? pixel_width(layer->frame) / pixel_width(pick.frame)
                                                     : plain->y.step / std::get<PlainFrame>(pick.frame).y.step);
            const Excerpt line =
                along_x ? Excerpt{{1, shape.columns}, 1.0 * row} : Excerpt{{shape.rows, 1}, 0, 1.0 * column};
            for (int offset = along_x ? -column : -row; const float value : read_or_blank(*layer->raster, line)) {
                points.push_back({offset++ * step, value});
            }
        }
        plot.graph(first_graph + (along_x ? 0 : 1))->data()->set(points, true);
    }
}

void fill_profile(QCPGraph& graph, const Layer& layer, const Pick& line) {
    if (const auto place = place_on(layer, line); place && place->end && line.end) {
        const double length = std::hypot(line.end->x - line.start.x, line.end->y - line.start.y);
        const std::vector<double> values = layer.raster->values_at(pixels_between(place->start, *place->end));
        for (int index = 0; const double value : values) {
            graph.addData(length * index++ / greater(static_cast<double>(values.size()) - 1, 1.0), value);
        }
    }
}

} // namespace

CutPlot::CutPlot() : Plot("Cuts") {
    setObjectName("cuts");
    for (const auto& [colour, name] : {std::pair{first_accent, "along x"}, {second_accent, "along y"}}) {
        QCPGraph* graph = plot().addGraph();
        graph->setPen(QColor(colour));
        graph->setName(name);
    }
    for (int index = 0; index < 2; ++index) {
        QCPGraph* graph = plot().addGraph();
        graph->setPen(QPen(plot().graph(index)->pen().color().lighter(115), 1, Qt::DashLine));
        graph->setName("other run " + plot().graph(index)->name());
        graph->removeFromLegend();
    }
    show_legend();
    plot().setInteractions(QCP::iRangeDrag | QCP::iRangeZoom);
    plot().axisRect()->setRangeDrag(Qt::Horizontal);
    plot().axisRect()->setRangeZoom(Qt::Horizontal);
    plot().setToolTip("Click the image to move the cuts. Scroll to zoom, and drag to pan.");
}

void CutPlot::show_cuts(const Layer& layer, const Layer* reference, Pixel pixel) {
    constexpr int pixels_shown = 60; // to each side, at first
    const double reach = pixels_shown * pixel_width(layer.frame);
    QString unit = "pixels";
    double scale = 1;
    if (const auto* sky = std::get_if<SkyFrame>(&layer.frame)) { // the unit in which the reach would be written
        unit = QString::fromStdString(format_quantity(reach, Dimension::angle)).section(' ', 1);
        scale = sky->cell / parse_quantity("1" + unit.toStdString(), Dimension::angle);
    }

    plot().legend->setVisible(true);
    fill_cuts(plot(), 0, &layer, pick_at(layer, {pixel}), scale);
    fill_cuts(plot(), 2, reference, pick_at(layer, {pixel}), scale);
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

void CutPlot::show_profile(const Layer& layer, const Layer* reference, Pixel from, Pixel to) {
    const Pick line = pick_at(layer, {from, to});
    for (int index = 0; index < plot().graphCount(); ++index) {
        plot().graph(index)->data()->clear();
    }
    try {
        fill_profile(*plot().graph(0), layer, line);
        if (reference != nullptr) {
            fill_profile(*plot().graph(2), *reference, line);
        }
    } catch (const Error&) { // the device has failed, which the next run will report
        return;
    }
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
        const QSizeF reach = size * extent_ / zoom_ / std::min(size.width(), size.height());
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

void ScatterPlot::zoom_by(double factor) {
    zoom_ = clamped(zoom_ * factor, 0.1, 1e4);
    plot().replot();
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
