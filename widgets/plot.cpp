#include "widgets/plot.hpp"

#include "core/base/error.hpp"
#include "core/formats/table_file.hpp"
#include "widgets/output_guard.hpp"
#include "widgets/theme.hpp"

#include <qcustomplot.h>

namespace phasor {
namespace {

Table curves_of(const QCustomPlot& plot) {
    Table table{.columns = {{"curve"}, {plot.xAxis->label().toStdString()}, {plot.yAxis->label().toStdString()}}};
    for (int index = 0; index < plot.graphCount(); ++index) {
        for (const QCPGraphData& point : *plot.graph(index)->data()) {
            table.rows.push_back({plot.graph(index)->name().toStdString(), point.key, point.value});
        }
    }
    return table;
}

} // namespace

Plot::Plot(const QString& title) : heading_(plain_label(title, "heading")), plot_(new QCustomPlot) {
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(10, 8, 4, 2);
    layout->setSpacing(0);
    layout->addWidget(heading_);
    layout->addWidget(plot_, 1);
    heading_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);

    redraw_.setSingleShot(true);
    connect(&redraw_, &QTimer::timeout, this, [this] {
        if (isVisible()) {
            plot_->replot(QCustomPlot::rpQueuedRefresh);
        }
    });

    setContextMenuPolicy(Qt::ActionsContextMenu);
    addAction("Copy the picture", this, [this] { QApplication::clipboard()->setPixmap(grab()); });
    addAction("Copy the data as CSV", this,
              [this] { QApplication::clipboard()->setText(QString::fromStdString(csv_text(curves_of(*plot_)))); });

    addAction("Save the data as CSV…", this, [this] {
        try {
            if (const QString path = QFileDialog::getSaveFileName(this, "Save the curves", "curves.csv", "CSV (*.csv)");
                !path.isEmpty()) {
                for (const QWidget* owner = this; owner != nullptr; owner = owner->parentWidget()) {
                    if (const auto* guard = dynamic_cast<const OutputGuard*>(owner)) {
                        guard->require_safe(path);
                    }
                }
                write_csv(path.toStdString(), curves_of(*plot_));
            }
        } catch (const Error& error) {
            QMessageBox(QMessageBox::Warning, "Not saved", "<p>" + QString(error.what()).toHtmlEscaped() + "</p>",
                        QMessageBox::Ok, this)
                .exec();
        }
    });

    const QPalette colours = QApplication::palette();
    QFont small = font();
    small.setPointSizeF(small.pointSizeF() * 0.9);
    plot_->setFont(small);
    plot_->setBackground(colours.window());
    plot_->setMinimumSize(100, 90);
    plot_->setLocale(QLocale::c());
    plot_->axisRect()->setMinimumMargins({4, 8, 10, 4});
    for (QCPAxis* axis : {plot_->xAxis, plot_->yAxis}) {
        axis->setBasePen(colours.mid().color());
        axis->setTickPen(colours.mid().color());
        axis->setSubTicks(false);
        axis->setTickLabelColor(colours.placeholderText().color());
        axis->setLabelColor(colours.placeholderText().color());
        axis->setTickLabelFont(small);
        axis->setLabelFont(small);
        axis->setLabelPadding(1);
        axis->ticker()->setTickCount(4);
        axis->grid()->setPen(colours.button().color());
        axis->grid()->setZeroLinePen(colours.mid().color());
    }
}

void Plot::set_title(const QString& title) {
    heading_->setText(title);
}

void Plot::show_legend() const {
    QCPLegend& legend = *plot().legend;
    legend.setVisible(true);
    legend.setBrush(Qt::NoBrush);
    legend.setBorderPen(Qt::NoPen);
    legend.setFont(plot().font());
    legend.setTextColor(plot().xAxis->labelColor());
    legend.setIconSize(12, QFontMetrics(plot().font()).height());
    legend.setRowSpacing(0);
    plot().axisRect()->insetLayout()->setMargins({});
}

void Plot::redraw() {
    if (!redraw_.isActive()) {
        redraw_.start(std::chrono::milliseconds(30));
    }
}

void Plot::showEvent(QShowEvent* /*event*/) {
    redraw();
}

} // namespace phasor
