#pragma once

#include "app/runs/history.hpp"

#include <QTreeWidget>

namespace phasor {

/// The history, newest first. A click restores a run, and its box pins it.
class RunList final : public QTreeWidget {
    Q_OBJECT

public:
    /// `history` must outlive the list.
    explicit RunList(History& history);

    void refresh();

signals:
    void chosen(const Recipe& recipe);

protected:
    void showEvent(QShowEvent* event) override;

private:
    History& history_;
};

} // namespace phasor
