#pragma once

#include "app/runs/sweep.hpp"
#include "app/window/background_task.hpp"

#include <QWidget>

#include <array>

class QComboBox;
class QLineEdit;
class QPushButton;

namespace phasor {

class RecipeForm;
class SweepView;

/// Sweeps one or two parameters from the form's recipe, on a thread and an engine of its own.
class SweepPanel final : public QWidget {
    Q_OBJECT

public:
    /// Both must outlive the panel.
    SweepPanel(const EngineDescription& engine, const RecipeForm& form);

    void start_suggested();
    /// From a panel of the same engine.
    void copy_results(const SweepPanel& other);
    void cancel() { task_.cancel(); }
    void export_to(const QString& path);
    [[nodiscard]] bool is_running() const { return task_.is_running(); }

signals:
    void chosen(const Recipe& recipe);
    void failed(const QString& why);

private:
    QLayout* make_axis_controls();
    QLayout* make_metric_controls();
    void start(Recipe recipe);
    void add_point(const SweepPoint& point);
    void show_points();

    const EngineDescription& engine_;
    const RecipeForm& form_;
    std::array<QComboBox*, 2> parameters_{};
    std::array<QLineEdit*, 2> values_{};
    std::array<QComboBox*, 2> metrics_{}; ///< up the plot, and along it
    QPushButton* start_;
    SweepView* view_;

    Sweep sweep_;
    std::vector<SweepPoint> points_;
    std::array<std::string, 2> wanted_metrics_;
    BackgroundTask task_; ///< last, so that its job ends before the rest goes
};

} // namespace phasor
