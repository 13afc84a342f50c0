#include "app/window/main_window.hpp"

#include "app/outputs.hpp"
#include "app/recipes.hpp"
#include "app/window/status_bar.hpp"
#include "app/window/workspace.hpp"
#include "widgets/banner.hpp"
#include "widgets/image_panel.hpp"
#include "widgets/image_view.hpp"
#include "widgets/parameter_form.hpp"

#include <QCheckBox>
#include <QCoreApplication>
#include <QDropEvent>
#include <QFileDialog>
#include <QInputDialog>
#include <QMenu>
#include <QMimeData>
#include <QScreen>
#include <QTabBar>
#include <QToolBar>
#include <QToolButton>

#include <algorithm>

namespace phasor {
namespace {

QMenu* add_menu(QToolBar& bar, const QString& title) {
    auto* button = new QToolButton;
    button->setText(title);
    button->setPopupMode(QToolButton::InstantPopup);
    button->setMenu(new QMenu(button));
    bar.addWidget(button);
    return button->menu();
}

/// Visibilities can only be radio's. An array goes to the engine in use, or else the user says; empty if they do not.
std::string engine_for(const QString& input, const std::string& in_use, QWidget* window) {
    const QString suffix = QFileInfo(input).suffix().toLower();
    if (QFileInfo(input).isDir() || suffix.startsWith("uvf")) {
        return "radio";
    }
    if (in_use != "radio" ||
        !QStringList{"npy", "mat", "tif", "tiff", "img", "int", "slc", "vrt", "grd", "diff"}.contains(suffix)) {
        return in_use;
    }
    QStringList tasks;
    for (const EngineEntry& engine : engines().subspan(1)) {
        tasks.push_back(QString::fromStdString(engine.description.summary));
    }
    bool chosen = false;
    const QString task =
        QInputDialog::getItem(window, "Open an array", "What is to be done with it?", tasks, 0, false, &chosen);
    return chosen ? engines()[1 + tasks.indexOf(task)].description.name : "";
}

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
    add_file_actions(bar);
    add_run_actions(bar);
    use_engine(engines().front());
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
    shown_.reset();
    export_->setEnabled(false);
    const std::unique_ptr<QWidget> before(takeCentralWidget());
    workspace_ = new Workspace(engine.description, painting_);
    setCentralWidget(workspace_);
    connect_engine_parts();
    workspace_->view().setFocus();

    const QSignalBlocker quiet(engine_tabs_);
    const auto tab = static_cast<int>(&engine - engines().data());
    engine_tabs_->setTabVisible(tab, true);
    engine_tabs_->setCurrentIndex(tab);
}

void MainWindow::add_file_actions(QToolBar& bar) {
    const auto open_chosen = [this](const QString& path) {
        if (!path.isEmpty()) {
            open(path);
        }
    };
    QMenu* files = add_menu(bar, "Open");
    files->addAction("File or recipe…", QKeySequence::Open, this, [=, this] {
        open_chosen(QFileDialog::getOpenFileName(
            this, "Open", folder_,
            "Data and recipes (*.uvfits *.uvf *.fits *.npy *.mat *.tif *.img *.toml);;All files (*)"));
    });
    files->addAction("Measurement Set…", Qt::CTRL | Qt::SHIFT | Qt::Key_O, this, [=, this] {
        open_chosen(QFileDialog::getExistingDirectory(this, "Open a Measurement Set", folder_));
    });
    files->addAction("Focused SAR image…", this, [this] {
        if (const QString path = QFileDialog::getOpenFileName(this, "Open a focused complex image", folder_);
            !path.isEmpty()) {
            open(path, "targets");
        }
    });
    files->addSeparator();
    files->addAction("Quit", Qt::CTRL | Qt::Key_Q, this, &QWidget::close);
    addActions(files->actions());

    QMenu* list = add_menu(bar, "Presets");
    std::map<std::string, QMenu*> by_engine;
    for (const Preset& preset : presets()) {
        QMenu*& menu = by_engine[preset.recipe.engine];
        if (menu == nullptr) {
            menu = list->addMenu(QString::fromStdString(find_engine(preset.recipe.engine).description.title));
        }
        menu->addAction(QString::fromStdString(preset.recipe.title), this,
                        [this, &preset] { open(QString::fromStdString(preset.input)); });
    }
    export_ = bar.addAction("Export", Qt::CTRL | Qt::Key_E, this, &MainWindow::choose_export);
    export_->setToolTip("Save the layer shown, or the table (Ctrl+E)");
    export_->setEnabled(false);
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
    connect(&workspace_->form(), &ParameterForm::edited, this, &MainWindow::follow_form);
    connect(&workspace_->form(), &ParameterForm::rejected, this, &MainWindow::show_failure);
    connect(&workspace_->panel(), &ImagePanel::layer_needed, this, [this] {
        controller_->complete(is_busy() || !shown_ ? workspace_->form().recipe() : shown_->recipe,
                              workspace_->panel().wanted_layer());
    });
    connect(&workspace_->panel(), &ImagePanel::picked, this, [this](const std::optional<Pick>& pick) {
        controller_->set_pick(pick);
        if (shown_ && !engine_->description.inspection_hint.empty()) {
            controller_->complete(is_busy() ? workspace_->form().recipe() : shown_->recipe,
                                  workspace_->panel().wanted_layer());
        }
    });
    connect(controller_.get(), &RunController::inspected, workspace_, &Workspace::show_inspection);
    connect(&workspace_->banner(), &Banner::back_wanted, this, [this] {
        if (shown_) {
            adopt(shown_->recipe);
        }
    });
    connect(&workspace_->view(), &ImageView::pointed, status_, &StatusBar::show_read_out);
    const auto show_display_path = [this] { status_->show_display_path(workspace_->view().display_path()); };
    connect(&workspace_->view(), &ImageView::display_path_changed, this, show_display_path);
    show_display_path();

    connect(controller_.get(), &RunController::started, this, [this] {
        if (!is_busy()) {
            poll_.start(50);
        }
    });
    connect(controller_.get(), &RunController::delivered, this, &MainWindow::show_run);
    connect(controller_.get(), &RunController::failed, this, &MainWindow::show_failure);
}

void MainWindow::cancel() {
    controller_->cancel();
    if (is_busy() && (!shown_ || shown_->recipe != workspace_->form().recipe())) {
        show_failure("Cancelled");
    }
}

void MainWindow::open(const QString& input, const std::string& engine) {
    try {
        const std::string reader = engine.empty() ? engine_for(input, engine_->description.name, this) : engine;
        if (reader.empty()) {
            return;
        }
        adopt(open_recipe(input.toStdString(), reader));
        if (const QFileInfo file(input); file.exists()) {
            folder_ = file.absolutePath();
        }
    } catch (const std::exception& error) {
        workspace_->banner().show_error(QString::fromStdString(explain(error)), false);
    }
}

void MainWindow::adopt(const Recipe& recipe) {
    if (recipe.engine != engine_->description.name) {
        use_engine(find_engine(recipe.engine));
    }
    workspace_->form().set_recipe(recipe);
    workspace_->show_input(recipe);
    controller_->cancel();
    controller_->set_pick({});
    run();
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
    export_->setEnabled(run.checked); // the beam for the header comes with the check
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
            workspace_->panel().show_tab_of_layer_shown();
        }
    }
}

void MainWindow::choose_export() {
    QStringList filters;
    for (const std::string& extension : engine_->description.outputs) {
        filters.push_back(
            QString("%1 (*%2)")
                .arg(QString::fromStdString(extension).mid(1).toUpper(), QString::fromStdString(extension)));
    }
    QFileDialog dialog(this, "Export", folder_, filters.join(";;"));
    dialog.setAcceptMode(QFileDialog::AcceptSave);
    dialog.setDefaultSuffix(QString::fromStdString(engine_->description.outputs.front()));
    dialog.selectFile(QString::fromStdString(workspace_->view().figure().layer.name));
    connect(&dialog, &QFileDialog::filterSelected, &dialog,
            [&](const QString& filter) { dialog.setDefaultSuffix(filter.section("*.", 1).chopped(1)); });
    if (dialog.exec() == QDialog::Accepted) {
        export_to(dialog.selectedFiles().front());
    }
}

void MainWindow::export_to(const QString& path) {
    if (!shown_) {
        return;
    }
    Figure look = workspace_->view().figure();
    const auto inputs = Settings(engine_->description.parameters, shown_->recipe).files();
    exporting_ = std::async(std::launch::async, [this, path, inputs, engine = engine_, table = shown_->result.table,
                                                 kept = std::move(look), before = std::move(exporting_)]() mutable {
        const Figure figure = std::move(kept); // the future outlives the job, and must not hold the pixels
        if (const std::future<void> earlier = std::move(before); earlier.valid()) {
            earlier.wait();
        }
        try {
            require_known_format(path.toStdString(), engine->description);
            for (const std::filesystem::path& file : files_written(path.toStdString())) {
                require_safe_output(file, inputs);
            }
            write_output(path.toStdString(), {.table = table}, figure.layer, &figure);
            QMetaObject::invokeMethod(this, [this, path] { status_->showMessage("Wrote " + path, 5000); });
        } catch (const std::exception& error) {
            QMetaObject::invokeMethod(this, [this, why = QString::fromStdString(explain(error))] {
                workspace_->banner().show_error(why, false);
            });
        }
    });
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event) {
    event->setAccepted(!dropped_path(*event).isEmpty());
}

void MainWindow::dropEvent(QDropEvent* event) {
    open(dropped_path(*event));
}

} // namespace phasor
