#pragma once

#include "app/window/background_task.hpp"
#include "core/workbench/engine.hpp"

#include <QWidget>

class QLabel;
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
    void copy_results(const MethodPanel& other);
    /// Says so if the table is no longer of the form's settings.
    void show_hint();
    void cancel() { task_.cancel(); }
    [[nodiscard]] bool is_running() const { return task_.is_running(); }

signals:
    void chosen(const Recipe& recipe);
    void failed(const QString& why);

private:
    void export_table();

    const RecipeForm& form_;
    QPushButton* start_;
    QLabel* hint_;
    TableView* view_;
    Recipe recipe_;
    std::shared_ptr<const Table> table_;
    BackgroundTask task_; ///< last, so that its job ends before the rest goes
};

} // namespace phasor
