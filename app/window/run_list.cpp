#include "app/window/run_list.hpp"

#include <QHeaderView>

namespace phasor {

RunList::RunList(History& history) : history_(history) {
    setHeaderLabels({"Pin", "Run", "What changed", "Time", "Quality", "Stages"});
    setRootIsDecorated(false);
    setFrameShape(NoFrame);
    setAlternatingRowColors(true);
    setUniformRowHeights(true);
    for (int column = 0; const int digits : {6, 6, 44, 11, 18}) {
        setColumnWidth(column++, digits * fontMetrics().horizontalAdvance('0'));
    }
    const auto number_of = [](const QTreeWidgetItem* item) { return item->text(1).toInt(); };
    connect(this, &QTreeWidget::itemChanged, this, [=, this](const QTreeWidgetItem* item) {
        history_.set_pinned(number_of(item), item->checkState(0) == Qt::Checked);
    });
    const auto restore = [=, this](const QTreeWidgetItem* item, int column) {
        if (const auto recipe = column > 0 ? history_.go_to(number_of(item)) : std::nullopt) {
            emit chosen(*recipe);
        }
    };
    connect(this, &QTreeWidget::itemClicked, this, restore);
    connect(this, &QTreeWidget::itemActivated, this, [=](const QTreeWidgetItem* item) { restore(item, 1); });
}

void RunList::refresh() {
    if (!isVisible()) {
        return;
    }
    const QSignalBlocker quiet(this);
    const auto count = static_cast<int>(history_.entries().size());
    while (topLevelItemCount() > count) {
        delete takeTopLevelItem(0);
    }
    for (int row = 0; row < count; ++row) {
        const History::Entry& entry = history_.entries()[count - 1 - row];
        QTreeWidgetItem* item = row < topLevelItemCount() ? topLevelItem(row) : new QTreeWidgetItem(this);
        std::string stages;
        for (const StageTime& stage : entry.milliseconds.stages) {
            stages += (stages.empty() ? "" : ", ") + stage.name + " " + format_milliseconds(stage.milliseconds);
        }
        item->setCheckState(0, entry.pinned ? Qt::Checked : Qt::Unchecked);
        for (int column = 1;
             const std::string& text : {std::to_string(entry.number), entry.change,
                                        format_milliseconds(entry.milliseconds.compute), entry.headline, stages}) {
            item->setText(column++, QString::fromStdString(text));
        }
        item->setSelected(entry.number == history_.current());
    }
}

void RunList::showEvent(QShowEvent* event) {
    QTreeWidget::showEvent(event);
    refresh();
}

} // namespace phasor
