#pragma once

#include "core/base/engine.hpp"
#include "core/base/worker.hpp"

#include <QWidget>

class QPushButton;

namespace phasor {

class RecipeForm;
class TableView;

/// Compares the radio methods on the form's recipe, on a thread and with engines of its own.
class MethodPanel final : public QWidget {
    Q_OBJECT

public:
    /// `form` must outlive the panel.
    explicit MethodPanel(const RecipeForm& form);

    void start();
    void cancel();
    [[nodiscard]] bool is_running() const { return is_running_; }

signals:
    void chosen(const Recipe& recipe);
    void failed(const QString& why);

private:
    void set_running(bool running);
    void export_table();

    const RecipeForm& form_;
    QPushButton* start_;
    TableView* view_;
    Recipe recipe_;
    std::shared_ptr<const Table> table_;
    bool is_running_ = false;
    int ticket_ = 0;
    Worker worker_; ///< last, so that its job ends before the rest goes
};

} // namespace phasor
