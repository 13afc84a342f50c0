#include "widgets/inspector.hpp"

#include "widgets/chart_plot.hpp"
#include "widgets/figures/figure_painter.hpp"
#include "widgets/theme.hpp"

#include <QLabel>
#include <QPainter>
#include <QVBoxLayout>

namespace phasor {

/// A small layer, whole.
class Inset final : public QWidget {
public:
    void show_layer(const Layer& layer) {
        figure_.layer = layer;
        figure_.scale.limits = {layer.statistics.minimum, layer.statistics.maximum};
        update();
    }

protected:
    void paintEvent(QPaintEvent* /*event*/) override {
        figure_.lay_out(size(), font());
        figure_.fit();
        QPainter painter(this);
        const double ratio = devicePixelRatioF();
        paint_pixels(painter, figure_, read_or_blank(*figure_.layer.raster, figure_.excerpt(ratio)), ratio);
        paint_annotations(painter, figure_, palette());
    }

private:
    Figure figure_{.is_inset = true};
};

Inspector::Inspector(Qt::Orientation orientation) : heading_(plain_label({}, "heading")), inset_(new Inset) {
    setObjectName("inspector");
    auto* column =
        new QBoxLayout(orientation == Qt::Vertical ? QBoxLayout::TopToBottom : QBoxLayout::LeftToRight, this);
    column->setContentsMargins({});
    column->setSpacing(0);
    heading_->setContentsMargins(10, 8, 4, 0);
    heading_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    inset_->setToolTip("Oversampled, with contours at −3, −20 and −30 dB");
    column->addWidget(heading_);
    column->addWidget(inset_, 5);
    heading_->hide();
    inset_->hide();
}

void Inspector::show_inspection(const Inspection& inspection, const std::vector<Chart>& of_run, const Recipe& recipe) {
    if (inspection.detail) {
        heading_->setText(QString::fromStdString(inspection.detail->title));
        inset_->show_layer(*inspection.detail);
    }
    heading_->setVisible(inspection.detail.has_value());
    inset_->setVisible(inspection.detail.has_value());

    if (std::exchange(recipe_, recipe) != recipe) {
        before_ = shown_;
    }
    shown_ = inspection.charts;
    shown_.insert(shown_.end(), of_run.begin(), of_run.end());
    while (plots_.size() < shown_.size()) {
        static_cast<QBoxLayout*>(layout())->addWidget(plots_.emplace_back(new ChartPlot), 4);
    }
    for (std::size_t index = 0; index < plots_.size(); ++index) {
        plots_[index]->setVisible(index < shown_.size());
        std::vector<Series> ghosts = index < before_.size() ? before_[index].series : std::vector<Series>();
        std::erase_if(ghosts, [](const Series& series) { return series.style != Series::Style::ghosted; });
        if (index < shown_.size()) {
            plots_[index]->show_chart(shown_[index], ghosts);
        }
    }
}

void Inspector::forget_ghosts() {
    shown_.clear();
    before_.clear();
}

} // namespace phasor
