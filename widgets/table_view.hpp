#pragma once

#include "core/image/inspection.hpp"
#include "core/workbench/result.hpp"

#include <QTableView>

namespace phasor {

class TableModel;

/// A result's table, sortable and linked to the image. Its caption is the tool tip.
class TableView final : public QTableView {
    Q_OBJECT

public:
    TableView();

    void show_table(const std::shared_ptr<const Table>& table);
    /// Selects the row that stands at a pick, or none.
    void select_at(const Pick& pick);

signals:
    void picked(const Pick& pick);
    /// In place of `picked`, for a table that is linked to no image. It counts in the table's own order.
    void row_chosen(std::size_t row);

private:
    TableModel* model_;
    bool is_following_ = false; ///< the selection is being moved by the image, not by the user
};

} // namespace phasor
