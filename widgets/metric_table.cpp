#include "widgets/metric_table.hpp"

#include "widgets/theme.hpp"

#include <QGridLayout>
#include <QLabel>

namespace phasor {

MetricTable::MetricTable() : grid_(new QGridLayout) {
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(10, 8, 14, 6);
    layout->addWidget(plain_label("Measurements", "heading"));
    layout->addLayout(grid_);
    layout->addStretch();
    grid_->setVerticalSpacing(2);
}

void MetricTable::show_result(const Result& result) {
    std::vector<Metric> rows = result.metrics;
    for (const auto& [label, time] : result.milliseconds.around_compute()) {
        rows.push_back({.label = label, .text = format_milliseconds(time)});
    }
    // Labels are reused, because a slider brings many results a second.
    for (int row = grid_->count() / 2; row < std::ssize(rows); ++row) {
        QLabel* value = plain_label();
        value->setTextInteractionFlags(Qt::TextSelectableByMouse);
        grid_->addWidget(plain_label({}, "quiet"), row, 0);
        grid_->addWidget(value, row, 1, Qt::AlignRight);
    }
    for (int row = 0; row < grid_->count() / 2; ++row) {
        const Metric metric = row < std::ssize(rows) ? rows[row] : Metric{};
        for (const int column : {0, 1}) {
            auto* label = static_cast<QLabel*>(grid_->itemAtPosition(row, column)->widget());
            label->setText(QString::fromStdString(column == 0 ? metric.label : metric.text));
        }
    }
}

} // namespace phasor
