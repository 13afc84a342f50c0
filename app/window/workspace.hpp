#pragma once

#include "app/window/run_controller.hpp"
#include "widgets/output_guard.hpp"
#include "widgets/painting.hpp"

#include <QSplitter>

class QLabel;
class QTabWidget;

namespace phasor {

class ArrayPlot;
class Banner;
class MethodPanel;
class ComparePane;
struct Counterpart;
class History;
class ImagePanel;
class ImageView;
class Inspector;
class LessonPanel;
class MetricTable;
class RecipeForm;
class RunList;
class ScatterPlot;
class StagePlot;
class SweepPanel;
class TableView;

/// One engine's panes: the form on the left, the image in the middle, plots and figures around it.
class Workspace final : public QSplitter, public OutputGuard {
public:
    Workspace(const EngineDescription& engine, History& history, Painting painting);

    void require_safe(const QString& path) const override;

    void show_input(const Recipe& recipe);
    void show_run(const Run& run, bool is_new_input);
    void show_inspection(const Run& run, const Inspection& inspection);
    /// Empty to end the comparison.
    void show_counterpart(const std::optional<Counterpart>& counterpart);
    /// Says that the run shown is not of the form's settings.
    void show_outdated(const Recipe& shown);
    /// Says that the check of the run shown will not come.
    void show_unchecked();

    [[nodiscard]] RecipeForm& form() const { return *form_; }
    [[nodiscard]] ImagePanel& panel() const { return *panel_; }
    [[nodiscard]] ImageView& view() const { return *view_; }
    [[nodiscard]] ComparePane& compare_pane() const { return *compare_pane_; }
    [[nodiscard]] Banner& banner() const { return *banner_; }
    [[nodiscard]] RunList& runs() const { return *runs_; }
    [[nodiscard]] SweepPanel& sweep() const { return *sweep_; }
    [[nodiscard]] MethodPanel& methods() const { return *methods_; }
    [[nodiscard]] LessonPanel& lesson() const { return *lesson_; }

private:
    QWidget* make_input_pane(const EngineDescription& engine);
    QWidget* make_headline();
    void bring_up(QWidget* page);
    void show_notes(const std::vector<Note>& notes);
    void show_table(const Run& run);
    void show_plots(const Run& run);
    void remember_sizes(const EngineDescription& engine);

    RecipeForm* form_;
    ImageView* view_;
    ComparePane* compare_pane_;
    ImagePanel* panel_ = nullptr;
    Banner* banner_;
    ScatterPlot* scatter_;
    StagePlot* stages_;
    MetricTable* metrics_;
    TableView* table_;
    Inspector* inspector_;
    QTabWidget* shelf_;
    RunList* runs_;
    SweepPanel* sweep_;
    MethodPanel* methods_;
    ArrayPlot* array_;
    QTabWidget* corner_; ///< the cuts, or the array
    LessonPanel* lesson_;
    QLabel* input_title_;
    QLabel* input_summary_;
    QLabel* time_;
    QLabel* error_;
    QLabel* plan_;
    bool inspects_;
    bool was_iterative_ = false;
};

} // namespace phasor
