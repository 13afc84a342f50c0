#pragma once

#include "core/base/result.hpp"

#include <QTableWidget>

namespace phasor {

/// A result's table. Its caption is the tool tip.
class TableView final : public QTableWidget {
public:
    TableView();
    void show_table(const Table& table);
};

} // namespace phasor
