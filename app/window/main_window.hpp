#pragma once

#include "app/window/run_controller.hpp"
#include "widgets/painting.hpp"

#include <QMainWindow>

#include <future>

class QCheckBox;
class QTabBar;
class QToolBar;

namespace phasor {

class StatusBar;
class Workspace;

/// Joins a workspace to the chosen engine, and opens and exports files.
class MainWindow final : public QMainWindow {
    Q_OBJECT

public:
    explicit MainWindow(Painting painting = Painting::automatic);

    /// A preset, a recipe or data. If that fails, the window says why and keeps its image.
    void open(const QString& input, const std::string& engine = {});
    /// Writes the layer shown, in the background.
    void export_to(const QString& path);

    /// The run on screen; empty before the first.
    [[nodiscard]] const std::optional<Run>& shown() const { return shown_; }
    [[nodiscard]] bool is_busy() const { return poll_.isActive(); }

protected:
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;

private:
    void add_file_actions(QToolBar& bar);
    void add_run_actions(QToolBar& bar);
    void add_engine_tabs(QToolBar& bar);
    void use_engine(const EngineEntry& engine);
    void connect_engine_parts();
    void cancel();
    void choose_export();

    void adopt(const Recipe& recipe);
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
    QAction* export_ = nullptr;
    QCheckBox* live_;
    QTimer poll_;
    std::optional<Run> shown_;
    QString failure_;             ///< of what the form holds
    QString folder_;              ///< where the dialogs start
    std::future<void> exporting_; ///< closing the window waits for it
};

} // namespace phasor
