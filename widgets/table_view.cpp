#include "widgets/table_view.hpp"

#include <QHeaderView>

namespace phasor {

TableView::TableView() {
    setEditTriggers(NoEditTriggers);
    setSelectionBehavior(SelectRows);
    setFrameShape(NoFrame);
    setShowGrid(false);
    setAlternatingRowColors(true);
    horizontalHeader()->setSectionResizeMode(QHeaderView::ResizeToContents);
    horizontalHeader()->setStretchLastSection(true);
    verticalHeader()->setMinimumSectionSize(0);
    verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 3);
}

void TableView::show_table(const Table& table) {
    QStringList titles;
    for (const std::string& name : table.columns) {
        titles.push_back(QString::fromStdString(name)
                             .replace('.', '\n')
                             .replace("_db", ", dB")
                             .replace("_px", ", px")
                             .replace("pslr", "PSLR")
                             .replace("islr", "ISLR"));
    }
    setColumnCount(static_cast<int>(titles.size()));
    setHorizontalHeaderLabels(titles);
    setRowCount(static_cast<int>(table.rows.size()));
    setToolTip("<p>" + QString::fromStdString(table.caption).toHtmlEscaped() + "</p>");
    for (int row = 0; row < rowCount(); ++row) {
        for (int column = 0; column < columnCount(); ++column) {
            const Value& value = table.rows[row][column];
            auto* item = new QTableWidgetItem(QString::fromStdString(format_cell(value)));
            item->setTextAlignment(Qt::AlignVCenter |
                                   (std::holds_alternative<double>(value) ? Qt::AlignRight : Qt::AlignLeft));
            setItem(row, column, item);
        }
    }
}

} // namespace phasor
