#pragma once

#include "app/runs/history.hpp"
#include "app/window/run_controller.hpp"
#include "widgets/painting.hpp"

#include <QMainWindow>

class QCheckBox;
class QTabBar;
class QToolBar;

namespace phasor {

class FileActions;
class CompareActions;
class StatusBar;
class Workspace;

/// Joins a workspace to the chosen engine, and keeps the history.
class MainWindow final : public QMainWindow {
    Q_OBJECT

public:
    explicit MainWindow(Painting painting = Painting::automatic);

    ~MainWindow() override;

    /// Puts a recipe in the form and runs it. Throws UsageError.
    void adopt(const Recipe& recipe);

    /// As `adopt`, but keeps the lesson and the place that is being inspected.
    void restore(const Recipe& recipe);
    /// Makes the panes again in the current theme, with the same recipe and lesson.
    void rebuild();

    [[nodiscard]] FileActions& files() const { return *files_; }
    [[nodiscard]] Workspace& workspace() const { return *workspace_; }
    [[nodiscard]] const History& history() const { return history_; }
    [[nodiscard]] const EngineDescription& engine() const { return engine_->description; }
    /// The run on screen; empty before the first.
    [[nodiscard]] const std::optional<Run>& shown() const { return shown_; }
    [[nodiscard]] bool is_busy() const { return poll_.isActive(); }

signals:
    /// `is_final` once it is checked, or has been stopped.
    void run_shown(bool is_final);

protected:
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;

private:
    void add_history_actions(QToolBar& bar);
    void add_run_actions(QToolBar& bar);
    void add_engine_tabs(QToolBar& bar);
    void use_engine(const EngineEntry& engine);
    /// Returns the one that it replaces.
    std::unique_ptr<QWidget> make_workspace();
    void connect_engine_parts();
    /// To the chains that wait in the other engines' tabs.
    void pass_on_change(const Recipe& before);
    void cancel();
    void follow_form();
    void run();
    void show_run(const Run& run);
    void show_failure(const QString& why);
    void poll();

    Painting painting_;
    const EngineEntry* engine_ = nullptr;
    std::unique_ptr<RunController> controller_;
    Workspace* workspace_ = nullptr;
    std::map<std::string, Recipe> left_recipes_; ///< what each engine had when the user left it
    QTabBar* engine_tabs_;
    QAction* cancel_;
    StatusBar* status_;
    QCheckBox* live_;
    QTimer poll_;
    std::optional<Run> shown_;
    QString failure_; ///< of what the form holds
    History history_;
    std::unique_ptr<FileActions> files_;
    std::unique_ptr<CompareActions> compare_;
};

} // namespace phasor
