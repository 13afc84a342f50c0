#include "widgets/table_view.hpp"

#include <QHeaderView>
#include <QScopedValueRollback>

#include <algorithm>
#include <numeric>

namespace phasor {

class TableModel final : public QAbstractTableModel {
public:
    using QAbstractTableModel::QAbstractTableModel;

    void set_table(std::shared_ptr<const Table> table) {
        table_ = std::move(table);
        sort(sorted_by_, order_);
    }

    [[nodiscard]] const Table& table() const { return *table_; }
    [[nodiscard]] int rowCount(const QModelIndex& /*parent*/) const override { return static_cast<int>(rows_.size()); }
    [[nodiscard]] int columnCount(const QModelIndex& /*parent*/) const override {
        return static_cast<int>(table_->columns.size());
    }

    [[nodiscard]] QVariant data(const QModelIndex& index, int role) const override {
        const std::size_t row = rows_[index.row()];
        const bool is_number = std::holds_alternative<double>(table_->rows[row][index.column()]);
        if (role == Qt::TextAlignmentRole) {
            return (Qt::AlignVCenter | (is_number ? Qt::AlignRight : Qt::AlignLeft)).toInt();
        }
        const std::string gap = is_number ? "" : "  "; // from a number in the column before
        return role == Qt::DisplayRole ? QString::fromStdString(gap + table_->text(row, index.column())) : QVariant();
    }

    [[nodiscard]] QVariant headerData(int section, Qt::Orientation orientation, int role) const override {
        if (role != Qt::DisplayRole) {
            return {};
        }
        return orientation == Qt::Horizontal ? QString::fromStdString(table_->columns[section].label)
                                             : QString::number(rows_[section] + 1);
    }

    void sort(int column, Qt::SortOrder order) override {
        beginResetModel();
        sorted_by_ = column;
        order_ = order;
        rows_.resize(table_->rows.size());
        std::iota(rows_.begin(), rows_.end(), 0);
        if (column >= 0 && column < columnCount({})) {
            const auto key = [&](std::size_t row) {
                const Value& value = table_->rows[row][column];
                const auto* number = std::get_if<double>(&value);
                return std::pair(number != nullptr && std::isnan(*number) ? Value(-HUGE_VAL) : value, row);
            };
            std::ranges::sort(rows_, {}, key);
            if (order == Qt::DescendingOrder) {
                std::ranges::reverse(rows_);
            }
        }
        endResetModel();
    }

    [[nodiscard]] std::size_t source_row(int row) const { return rows_[row]; }
    [[nodiscard]] bool has_points() const { return table_->column("row") < table_->columns.size(); }

    [[nodiscard]] ImagePoint point(int row) const {
        const std::vector<Value>& values = table_->rows[rows_[row]];
        return {std::get<double>(values.at(table_->column("column"))),
                std::get<double>(values.at(table_->column("row")))};
    }

private:
    std::shared_ptr<const Table> table_ = std::make_shared<const Table>();
    std::vector<std::size_t> rows_; ///< in the order shown
    int sorted_by_ = -1;
    Qt::SortOrder order_ = Qt::AscendingOrder;
};

TableView::TableView() : model_(new TableModel(this)) {
    setModel(model_);
    setSelectionBehavior(SelectRows);
    setSelectionMode(SingleSelection);
    setFrameShape(NoFrame);
    setShowGrid(false);
    setAlternatingRowColors(true);
    horizontalHeader()->setSortIndicator(-1, Qt::AscendingOrder);
    horizontalHeader()->setResizeContentsPrecision(30);
    horizontalHeader()->setHighlightSections(false);
    setSortingEnabled(true);
    verticalHeader()->setMinimumSectionSize(0);
    verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 3);
    connect(selectionModel(), &QItemSelectionModel::selectionChanged, this, [this](const QItemSelection& chosen) {
        if (!is_following_ && !chosen.isEmpty()) {
            const int row = chosen.front().top();
            model_->has_points() ? emit picked({model_->table().frame, model_->point(row)})
                                 : emit row_chosen(model_->source_row(row));
        }
    });
}

void TableView::show_table(const std::shared_ptr<const Table>& table) {
    if (table.get() == &model_->table()) {
        return;
    }
    model_->set_table(table);
    setToolTip("<p>" + QString::fromStdString(table->caption).toHtmlEscaped() + "</p>");
    for (int column = 0; column < model_->columnCount({}); ++column) {
        const bool is_empty =
            std::ranges::all_of(table->rows, [&](const auto& row) { return row[column] == Value(""); });
        setColumnHidden(column, is_empty && !table->rows.empty());
        // Qt's own sizing leaves room for a sort arrow in every heading.
        const int heading = fontMetrics().size(0, QString::fromStdString(table->columns[column].label)).width();
        setColumnWidth(column, greater(heading + 14, sizeHintForColumn(column) + 4));
    }
}

void TableView::select_at(const Pick& pick) {
    const QScopedValueRollback following(is_following_, true);
    clearSelection();
    const auto point = carried(pick.start, pick.frame, model_->table().frame);
    for (int row = 0; point && row < model_->rowCount({}); ++row) {
        if (const ImagePoint listed = model_->point(row);
            greater(std::abs(listed.x - point->x), std::abs(listed.y - point->y)) < 0.75) {
            selectRow(row);
            return;
        }
    }
}

} // namespace phasor
