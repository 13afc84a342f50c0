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
#include <QMenu>
#include <QMimeData>
#include <QScreen>
#include <QTabBar>
#include <QToolBar>
#include <QToolButton>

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

QString dropped_path(const QDropEvent& event) {
    const QList<QUrl> urls = event.mimeData()->urls();
    return urls.size() == 1 ? urls.front().toLocalFile() : QString();
}

} // namespace

MainWindow::MainWindow(Painting painting)
    : engine_(engines().front()), controller_(engine_, this), workspace_(new Workspace(engine_.description, painting)),
      cancel_(new QAction("Cancel", this)), status_(new StatusBar(cancel_)), live_(new QCheckBox("Live")) {
    setCentralWidget(workspace_);
    setStatusBar(status_);
    setAcceptDrops(true);
    setContextMenuPolicy(Qt::NoContextMenu);
    setWindowTitle("Phasor");
    resize(QSize(1560, 980).boundedTo(screen()->availableSize()));

    QToolBar& bar = *addToolBar("Main");
    bar.setMovable(false);
    auto* engine_tabs = new QTabBar;
    engine_tabs->setDrawBase(false);
    engine_tabs->setUsesScrollButtons(false);
    engine_tabs->addTab(QString::fromStdString(engine_.description.title));
    bar.addWidget(engine_tabs);
    bar.addSeparator();
    add_file_actions(bar);
    add_run_actions(bar);
    connect_parts();
    workspace_->view().setFocus();
}

void MainWindow::add_file_actions(QToolBar& bar) {
    const auto open_chosen = [this](const QString& path) {
        if (!path.isEmpty()) {
            open(path);
        }
    };
    QMenu* files = add_menu(bar, "Open");
    files->addAction("UVFITS or recipe…", QKeySequence::Open, this, [=, this] {
        open_chosen(QFileDialog::getOpenFileName(
            this, "Open", folder_, "UVFITS and recipes (*.uvfits *.uvf *.fits *.toml table.dat);;All files (*)"));
    });
    files->addAction("Measurement Set…", Qt::CTRL | Qt::SHIFT | Qt::Key_O, this, [=, this] {
        open_chosen(QFileDialog::getExistingDirectory(this, "Open a Measurement Set", folder_));
    });
    files->addSeparator();
    files->addAction("Quit", Qt::CTRL | Qt::Key_Q, this, &QWidget::close);
    addActions(files->actions());

    QMenu* list = add_menu(bar, "Presets");
    for (const Preset& preset : presets()) {
        list->addAction(QString::fromStdString(preset.recipe.title), this,
                        [this, &preset] { open(QString::fromStdString(preset.input)); });
    }
    export_ = bar.addAction("Export", Qt::CTRL | Qt::Key_E, this, &MainWindow::choose_export);
    export_->setToolTip("Save the layer shown as FITS, NPY or PNG (Ctrl+E)");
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
}

void MainWindow::connect_parts() {
    connect(&workspace_->form(), &ParameterForm::edited, this, &MainWindow::follow_form);
    connect(live_, &QCheckBox::toggled, this, &MainWindow::follow_form);
    connect(&workspace_->form(), &ParameterForm::rejected, this, &MainWindow::show_failure);
    connect(&workspace_->panel(), &ImagePanel::layer_needed, this, [this] {
        controller_.complete(is_busy() || !shown_ ? workspace_->form().recipe() : shown_->recipe,
                             workspace_->panel().wanted_layer());
    });
    connect(&workspace_->banner(), &Banner::back_wanted, this, [this] {
        if (shown_) {
            adopt(shown_->recipe);
        }
    });
    connect(&workspace_->view(), &ImageView::pointed, status_, &StatusBar::show_read_out);
    const auto show_display_path = [this] { status_->show_display_path(workspace_->view().display_path()); };
    connect(&workspace_->view(), &ImageView::display_path_changed, this, show_display_path);
    show_display_path();

    connect(&controller_, &RunController::started, this, [this] {
        if (!is_busy()) {
            poll_.start(50);
        }
    });
    connect(&controller_, &RunController::delivered, this, &MainWindow::show_run);
    connect(&controller_, &RunController::failed, this, &MainWindow::show_failure);
    connect(&poll_, &QTimer::timeout, this, &MainWindow::poll);
    connect(cancel_, &QAction::triggered, this, [this] {
        controller_.cancel();
        if (is_busy() && (!shown_ || shown_->recipe != workspace_->form().recipe())) {
            show_failure("Cancelled");
        }
    });
}

void MainWindow::open(const QString& input) {
    try {
        adopt(open_recipe(input.toStdString(), engine_.description.name));
        if (const QFileInfo file(input); file.exists()) {
            folder_ = file.absolutePath();
        }
    } catch (const std::exception& error) {
        workspace_->banner().show_error(QString::fromStdString(explain(error)), false);
    }
}

void MainWindow::adopt(const Recipe& recipe) {
    workspace_->form().set_recipe(recipe);
    workspace_->show_input(recipe);
    controller_.cancel();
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
    controller_.run(workspace_->form().recipe(), workspace_->panel().wanted_layer());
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
    workspace_->banner().show_error(is_older ? why + "\nThe image shown is the last one that was made." : why,
                                    is_older);
}

void MainWindow::poll() {
    const auto progress = controller_.progress();
    status_->show_progress(progress.get());
    if (!progress) {
        QCoreApplication::sendPostedEvents(&controller_); // the job's last word may still be in the queue
        if (!controller_.progress()) {
            poll_.stop();
            workspace_->show_unchecked();
            workspace_->panel().show_tab_of_layer_shown();
        }
    }
}

void MainWindow::choose_export() {
    QFileDialog dialog(this, "Export", folder_, "FITS image (*.fits);;NumPy array (*.npy);;PNG figure (*.png)");
    dialog.setAcceptMode(QFileDialog::AcceptSave);
    dialog.setDefaultSuffix("fits");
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
    if (const Layer& checked = shown_->result.layer(look.layer.name); checked.raster == look.layer.raster) {
        look.layer = checked;
    }
    const auto inputs = Settings(engine_.description.parameters, shown_->recipe).files();
    exporting_ = std::async(
        std::launch::async, [this, path, inputs, kept = std::move(look), before = std::move(exporting_)]() mutable {
            const Figure figure = std::move(kept); // the future outlives the job, and must not hold the pixels
            if (const std::future<void> earlier = std::move(before); earlier.valid()) {
                earlier.wait();
            }
            try {
                require_safe_output(path.toStdString(), inputs);
                write_layer(path.toStdString(), figure.layer, &figure);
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
