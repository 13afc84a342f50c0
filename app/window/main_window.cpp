#include "app/window/main_window.hpp"

#include "app/files/recipes.hpp"
#include "app/runs/chain.hpp"
#include "app/window/compare_actions.hpp"
#include "app/window/file_actions.hpp"
#include "app/window/lesson_panel.hpp"
#include "app/window/method_panel.hpp"
#include "app/window/recipe_form.hpp"
#include "app/window/run_list.hpp"
#include "app/window/send_menu.hpp"
#include "app/window/status_bar.hpp"
#include "app/window/sweep_panel.hpp"
#include "app/window/teaching_actions.hpp"
#include "app/window/workspace.hpp"
#include "widgets/banner.hpp"
#include "widgets/compare_pane.hpp"
#include "widgets/image_panel.hpp"
#include "widgets/image_view.hpp"

#include <QCheckBox>
#include <QCoreApplication>
#include <QDropEvent>
#include <QMenu>
#include <QMimeData>
#include <QScreen>
#include <QTabBar>
#include <QToolBar>

#include <algorithm>

namespace phasor {
namespace {

QString dropped_path(const QDropEvent& event) {
    const QList<QUrl> urls = event.mimeData()->urls();
    return urls.size() == 1 ? urls.front().toLocalFile() : QString();
}

} // namespace

MainWindow::MainWindow(Painting painting)
    : painting_(painting), engine_tabs_(new QTabBar), cancel_(new QAction("Cancel", this)),
      status_(new StatusBar(cancel_)), live_(new QCheckBox("Live")) {
    setStatusBar(status_);
    setAcceptDrops(true);
    setContextMenuPolicy(Qt::NoContextMenu);
    setWindowTitle("Phasor");
    resize(QSize(1560, 980).boundedTo(screen()->availableSize()));

    QToolBar& bar = *addToolBar("Main");
    bar.setMovable(false);
    add_engine_tabs(bar);
    files_ = std::make_unique<FileActions>(*this, bar);
    add_history_actions(bar);
    compare_ = std::make_unique<CompareActions>(*this, bar);
    add_send_menu(*this, bar);
    add_teaching_actions(*this, bar);
    add_run_actions(bar);
    use_engine(engines().front());
}

MainWindow::~MainWindow() {
    delete takeCentralWidget(); // before the history that it shows
}

void MainWindow::add_engine_tabs(QToolBar& bar) {
    engine_tabs_->setObjectName("engines");
    engine_tabs_->setDrawBase(false);
    engine_tabs_->setUsesScrollButtons(false);
    bar.addWidget(engine_tabs_);
    bar.addSeparator();
    for (const EngineEntry& engine : engines()) {
        const auto preset =
            std::ranges::find(presets(), engine.description.name, [](const Preset& one) { return one.recipe.engine; });
        const int tab = engine_tabs_->addTab(QString::fromStdString(engine.description.title));
        engine_tabs_->setTabVisible(tab, preset != presets().end()); // the others appear with their first recipe
        if (preset != presets().end()) {
            left_recipes_[engine.description.name] = preset->recipe;
        }
    }
    connect(engine_tabs_, &QTabBar::currentChanged, this,
            [this](int tab) { adopt(Recipe(left_recipes_.at(engines()[tab].description.name))); });
}

/// Only one engine is kept, so that the others hold no memory.
void MainWindow::use_engine(const EngineEntry& engine) {
    if (engine_ != nullptr && !workspace_->form().recipe().input.empty()) {
        left_recipes_[engine_->description.name] = workspace_->form().recipe();
    }
    engine_ = &engine;
    controller_ = std::make_unique<RunController>(engine, this);
    connect(controller_.get(), &RunController::started, this, [this] {
        if (!is_busy()) {
            poll_.start(50);
        }
    });
    connect(controller_.get(), &RunController::delivered, this, &MainWindow::show_run);
    connect(controller_.get(), &RunController::failed, this, &MainWindow::show_failure);
    make_workspace();
}

std::unique_ptr<QWidget> MainWindow::make_workspace() {
    shown_.reset();
    emit run_shown(false);
    std::unique_ptr<QWidget> before(takeCentralWidget());
    workspace_ = new Workspace(engine_->description, history_, painting_);
    setCentralWidget(workspace_);
    connect_engine_parts();
    compare_->attach();
    workspace_->view().setFocus();

    const QSignalBlocker quiet(engine_tabs_);
    const auto tab = static_cast<int>(engine_ - engines().data());
    engine_tabs_->setTabVisible(tab, true);
    engine_tabs_->updateGeometry();
    engine_tabs_->setCurrentIndex(tab);
    return before;
}

void MainWindow::add_history_actions(QToolBar& bar) {
    const auto add = [&](const char* name, const QList<QKeySequence>& keys, std::optional<Recipe> (History::*step)()) {
        bar.addAction(name, this,
                      [this, step] {
                          const bool has_unrun_edit = shown_ && shown_->recipe != workspace_->form().recipe();
                          if (has_unrun_edit && step == &History::undo) {
                              restore(Recipe(shown_->recipe));
                          } else if (const auto recipe = (history_.*step)()) {
                              restore(*recipe);
                          }
                      })
            ->setShortcuts(keys);
    };
    bar.addSeparator();
    add("Undo", {Qt::CTRL | Qt::Key_Z}, &History::undo);
    add("Redo", {Qt::CTRL | Qt::SHIFT | Qt::Key_Z, Qt::CTRL | Qt::Key_Y}, &History::redo);
}

void MainWindow::add_run_actions(QToolBar& bar) {
    auto* gap = new QWidget;
    gap->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Preferred);
    bar.addWidget(gap);
    live_->setChecked(true);
    live_->setToolTip("Run whenever a parameter changes");
    bar.addWidget(live_);
    QAction* run = bar.addAction("Run", this, &MainWindow::run);
    run->setShortcuts({Qt::CTRL | Qt::Key_R, Qt::Key_F5});
    run->setToolTip("Run again (Ctrl+R)");
    bar.widgetForAction(run)->setObjectName("run");
    cancel_->setShortcut(Qt::Key_Escape);
    addAction(cancel_);
    connect(cancel_, &QAction::triggered, this, &MainWindow::cancel);
    connect(live_, &QCheckBox::toggled, this, &MainWindow::follow_form);
    connect(&poll_, &QTimer::timeout, this, &MainWindow::poll);
}

void MainWindow::connect_engine_parts() {
    connect(&workspace_->form(), &RecipeForm::edited, this, [this](const Recipe& before) {
        pass_on_change(before);
        follow_form();
    });
    connect(&workspace_->form(), &RecipeForm::rejected, this, &MainWindow::show_failure);
    connect(&workspace_->panel(), &ImagePanel::layer_needed, this, [this] {
        const std::string layer = workspace_->panel().wanted_layer();
        is_busy() || !shown_ ? controller_->complete(workspace_->form().recipe(), layer)
                             : controller_->fill(shown_->recipe, layer);
    });
    connect(&workspace_->panel(), &ImagePanel::picked, this, [this](const std::optional<Pick>& pick) {
        controller_->set_pick(pick);
        if (shown_ && !engine_->description.inspection_hint.empty()) {
            controller_->complete(is_busy() ? workspace_->form().recipe() : shown_->recipe,
                                  workspace_->panel().wanted_layer());
        }
    });
    connect(controller_.get(), &RunController::inspected, workspace_, &Workspace::show_inspection);
    // Queued, since a run of another engine replaces the list that it was chosen in.
    connect(&workspace_->runs(), &RunList::chosen, this, &MainWindow::restore, Qt::QueuedConnection);
    connect(&workspace_->lesson(), &LessonPanel::recipe_wanted, this, &MainWindow::restore);
    connect(&workspace_->sweep(), &SweepPanel::chosen, this, &MainWindow::restore);
    connect(&workspace_->methods(), &MethodPanel::chosen, this, &MainWindow::restore);
    connect(&workspace_->banner(), &Banner::back_wanted, this, [this] {
        if (shown_) {
            restore(shown_->recipe);
        }
    });
    connect(&workspace_->banner(), &Banner::continue_wanted, this,
            [this] { controller_->complete(workspace_->form().recipe(), workspace_->panel().wanted_layer()); });
    connect(&workspace_->view(), &ImageView::pointed, status_, &StatusBar::show_read_out);
    connect(&workspace_->compare_pane(), &ComparePane::pointed, status_, &StatusBar::show_read_out);
    const auto show_display_path = [this] { status_->show_display_path(workspace_->view().display_path()); };
    connect(&workspace_->view(), &ImageView::display_path_changed, this, show_display_path);
    show_display_path();
}

void MainWindow::cancel() {
    workspace_->sweep().cancel();
    workspace_->methods().cancel();
    compare_->cancel();
    controller_->cancel();
    if (is_busy() && (!shown_ || shown_->recipe != workspace_->form().recipe())) {
        show_failure("Cancelled");
    }
}

void MainWindow::rebuild() {
    const Recipe recipe = workspace_->form().recipe();
    const std::optional<Course> course = workspace_->lesson().course();
    const std::string layer = workspace_->panel().wanted_layer();
    const Workspace& old = *workspace_;
    std::unique_ptr<QWidget> owner = make_workspace();
    workspace_->sweep().copy_results(old.sweep());
    workspace_->methods().copy_results(old.methods());
    owner.reset();
    workspace_->lesson().set_course(course);
    workspace_->panel().prefer_layer(layer);
    if (!recipe.input.empty()) {
        workspace_->form().set_recipe(recipe);
        workspace_->show_input(recipe);
        controller_->complete(recipe, layer);
    }
}

void MainWindow::adopt(const Recipe& recipe) {
    workspace_->lesson().set_course({});
    controller_->set_pick({});
    restore(recipe);
}

void MainWindow::restore(const Recipe& recipe) {
    Recipe before = workspace_->form().recipe();
    if (recipe.engine != engine_->description.name) {
        use_engine(find_engine(recipe.engine));
        before = left_recipes_[recipe.engine];
    }
    workspace_->form().set_recipe(recipe);
    pass_on_change(before);
    workspace_->show_input(recipe);
    controller_->cancel();
    run();
}

void MainWindow::pass_on_change(const Recipe& before) {
    for (auto& [engine, left] : left_recipes_) {
        follow_change(left, before, workspace_->form().recipe());
    }
}

void MainWindow::follow_form() {
    failure_.clear();
    if (shown_ && shown_->recipe == workspace_->form().recipe() && !is_busy()) {
        workspace_->show_run(*shown_, false); // takes down a message that no longer holds
    } else if (live_->isChecked()) {
        run();
    } else {
        workspace_->banner().show_notes({"The settings have changed since this image was made. Press Run."});
    }
}

void MainWindow::run() {
    failure_.clear();
    controller_->run(workspace_->form().recipe(), workspace_->panel().wanted_layer());
}

void MainWindow::show_run(const Run& run) {
    const bool is_new_input =
        !shown_ || shown_->recipe.input != run.recipe.input || shown_->recipe.title != run.recipe.title;
    shown_ = run;
    workspace_->show_run(run, is_new_input);
    if (!failure_.isEmpty()) { // it is newer than this run
        show_failure(failure_);
    }
    status_->show_device(QString::fromStdString(run.result.device));
    history_.record(run.recipe, run.result);
    workspace_->runs().refresh();
    emit run_shown(run.checked);
    if (is_new_input) {
        setWindowTitle(QString::fromStdString(run.recipe.title) + " — Phasor");
    }
}

void MainWindow::show_failure(const QString& why) {
    failure_ = why;
    const bool is_older = shown_ && shown_->recipe != workspace_->form().recipe();
    if (is_older) {
        workspace_->show_outdated(shown_->recipe);
    }
    workspace_->banner().show_error(is_older ? why + "\nThe image shown is the last one that was made." : why,
                                    is_older);
}

void MainWindow::poll() {
    const auto progress = controller_->progress();
    status_->show_progress(progress.get());
    if (!progress) {
        QCoreApplication::sendPostedEvents(controller_.get()); // the job's last word may still be in the queue
        if (!controller_->progress()) {
            poll_.stop();
            workspace_->show_unchecked();
            if (shown_ && !shown_->checked && failure_.isEmpty() && shown_->recipe == workspace_->form().recipe()) {
                workspace_->banner().show_stopped();
                emit run_shown(true);
            }
            workspace_->panel().show_tab_of_layer_shown();
        }
    }
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event) {
    event->setAccepted(!dropped_path(*event).isEmpty());
}

void MainWindow::dropEvent(QDropEvent* event) {
    files_->open(dropped_path(*event));
}

} // namespace phasor
