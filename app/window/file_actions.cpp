#include "app/window/file_actions.hpp"

#include "app/files/outputs.hpp"
#include "app/files/recipes.hpp"
#include "app/files/saved_work.hpp"
#include "app/runs/chain.hpp"
#include "app/window/main_window.hpp"
#include "app/window/recipe_form.hpp"
#include "app/window/teaching_actions.hpp"
#include "app/window/workspace.hpp"
#include "core/formats/table_file.hpp"
#include "widgets/banner.hpp"
#include "widgets/compare_pane.hpp"
#include "widgets/figures/figure_files.hpp"
#include "widgets/image_view.hpp"

#include <QClipboard>
#include <QFileDialog>
#include <QGuiApplication>
#include <QInputDialog>
#include <QMenu>
#include <QSettings>
#include <QStatusBar>
#include <QToolBar>
#include <QToolButton>

#include <algorithm>

namespace phasor {
namespace {

/// Visibilities can only be radio's. An array goes to the engine in use, or else the user says; empty if they do not.
std::string engine_for(const QString& input, const std::string& in_use, QWidget* window) {
    const QString suffix = QFileInfo(input).suffix().toLower();
    if (QFileInfo(input).isDir() || suffix.startsWith("uvf")) {
        return "radio";
    }
    if (in_use != "radio" ||
        !QStringList{"npy", "mat", "tif", "tiff", "img", "int", "slc", "vrt", "grd", "diff", "hdr", "nc", "h5"}
             .contains(suffix)) {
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

} // namespace

QMenu* add_menu(QToolBar& bar, const QString& title) {
    auto* button = new QToolButton;
    button->setText(title);
    button->setPopupMode(QToolButton::InstantPopup);
    button->setMenu(new QMenu(button));
    bar.addWidget(button);
    return button->menu();
}

FileActions::FileActions(MainWindow& window, QToolBar& bar) : window_(window), figure_side_(usual_figure_side) {
    add_open_menus(bar);
    add_save_menu(bar);
}

void FileActions::add_open_menus(QToolBar& bar) {
    const auto open_chosen = [this](const QString& path, const std::string& engine = {}) {
        if (!path.isEmpty()) {
            open(path, engine);
        }
    };
    QMenu* files = add_menu(bar, "Open");
    files->addAction("File or saved work…", QKeySequence::Open, this, [=, this] {
        open_chosen(
            QFileDialog::getOpenFileName(&window_, "Open", folder_,
                                         "Data and recipes (*.uvfits *.uvf *.fits *.npy *.mat *.tif *.tiff "
                                         "*.img *.hdr *.int *.slc *.vrt *.nc *.h5 *.grd *.toml);;All files (*)"));
    });
    files->addAction("Measurement Set…", Qt::CTRL | Qt::SHIFT | Qt::Key_O, this, [=, this] {
        open_chosen(QFileDialog::getExistingDirectory(&window_, "Open a Measurement Set", folder_));
    });
    files->addAction("Focused SAR image…", this, [=, this] {
        open_chosen(QFileDialog::getOpenFileName(&window_, "Open a focused complex image", folder_), "targets");
    });
    QMenu* recent = files->addMenu("Recent");
    connect(recent, &QMenu::aboutToShow, this, [=, this] {
        recent->clear();
        for (const QString& path : QSettings().value("recent").toStringList()) {
            recent->addAction(QString(path).replace('&', "&&"), this, [=, this] { open(path); });
        }
    });
    files->addSeparator();
    files->addAction("Quit", Qt::CTRL | Qt::Key_Q, &window_, &QWidget::close);
    window_.addActions(files->actions());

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
}

void FileActions::add_save_menu(QToolBar& bar) {
    QMenu* menu = add_menu(bar, "Save");
    menu->addAction("Save work", Qt::CTRL | Qt::Key_S, this, [this] {
        // Only the same work goes to the same file without asking.
        if (!saved_as_.isEmpty() && has_same_input(window_.workspace().form().recipe(), saved_)) {
            save_to(saved_as_);
        } else {
            choose_save();
        }
    });
    menu->addAction("Save work as…", Qt::CTRL | Qt::SHIFT | Qt::Key_S, this, &FileActions::choose_save);
    menu->addAction("Copy as a command line", Qt::CTRL | Qt::Key_L, this, [this] {
        if (window_.workspace().form().recipe().input.empty()) {
            return;
        }
        QGuiApplication::clipboard()->setText(
            QString::fromStdString(command_line(window_.workspace().form().recipe())));
        window_.statusBar()->showMessage("Copied the command line", 3000);
    });
    menu->addSeparator();
    const QList<QAction*> of_result{
        menu->addAction("Export the layer, figure or table…", Qt::CTRL | Qt::Key_E, this, &FileActions::choose_export),
        menu->addAction("Copy the figure", Qt::CTRL | Qt::SHIFT | Qt::Key_C, this,
                        [this] {
                            if (const Figure& figure = window_.workspace().compare_pane().figure_shown();
                                figure.layer.raster) {
                                QGuiApplication::clipboard()->setImage(figure_image(figure, figure_side_));
                            }
                        }),
        menu->addAction("Copy the table", this, [this] {
            if (const auto& shown = window_.shown(); shown && shown->result.table) {
                QGuiApplication::clipboard()->setText(QString::fromStdString(csv_text(*shown->result.table)));
            }
        })};
    for (QAction* action : of_result) {
        action->setEnabled(false);
        connect(&window_, &MainWindow::run_shown, action,
                &QAction::setEnabled); // the beam for a header comes with the check
    }
    window_.addActions(menu->actions());
}

void FileActions::open(const QString& input, const std::string& engine) {
    if (input.endsWith(".lesson", Qt::CaseInsensitive)) {
        open_lesson(window_, input);
        return;
    }
    try {
        const std::string reader = engine.empty() ? engine_for(input, window_.engine().name, &window_) : engine;
        if (reader.empty()) {
            return;
        }
        Recipe recipe = open_recipe(input.toStdString(), reader);
        if (is_recipe_file(input.toStdString()) && !find_moved_files(recipe)) {
            return;
        }
        window_.adopt(recipe);
        saved_as_.clear();
        remember(input);
    } catch (const std::exception& error) {
        window_.workspace().banner().show_error(QString::fromStdString(explain(error)), false);
    }
}

bool FileActions::find_moved_files(Recipe& recipe) {
    const auto needed = files_read(recipe);
    QString found_in; // files mostly move together
    for (std::string* path : paths_in(recipe)) {
        const QFileInfo missing(QString::fromStdString(*path));
        if (missing.exists() || std::ranges::count(needed, std::filesystem::path(*path)) == 0) {
            continue;
        }
        QString found = found_in + "/" + missing.fileName();
        if (found_in.isEmpty() || !QFileInfo::exists(found)) {
            const QString question = "Where is " + missing.fileName() + " now?";
            found = missing.suffix().toLower() == "ms" ? QFileDialog::getExistingDirectory(&window_, question, folder_)
                                                       : QFileDialog::getOpenFileName(&window_, question, folder_);
        }
        if (found.isEmpty()) {
            window_.workspace().banner().show_error("The work needs " + missing.filePath() + ", which is not there",
                                                    false);
            return false;
        }
        found_in = QFileInfo(found).path();
        *path = found.toStdString();
    }
    return true;
}

void FileActions::remember(const QString& path) {
    constexpr int most = 10;
    if (const QFileInfo file(path); file.exists()) {
        folder_ = file.absolutePath();
        QStringList recent = QStringList{file.absoluteFilePath()} + QSettings().value("recent").toStringList();
        recent.removeDuplicates();
        QSettings().setValue("recent", recent.mid(0, most));
    }
}

void FileActions::choose_save() {
    QFileDialog dialog(&window_, "Save work", folder_, "Phasor recipe (*.toml)");
    dialog.setAcceptMode(QFileDialog::AcceptSave);
    dialog.setDefaultSuffix("toml");
    if (dialog.exec() == QDialog::Accepted) {
        save_to(dialog.selectedFiles().front());
    }
}

void FileActions::save_to(const QString& path) {
    try {
        save_recipe(path.toStdString(), window_.workspace().form().recipe());
        saved_ = window_.workspace().form().recipe();
        saved_as_ = path;
        remember(path);
        window_.statusBar()->showMessage("Saved " + path, 5000);
    } catch (const std::exception& error) {
        window_.workspace().banner().show_error(QString::fromStdString(explain(error)), false);
    }
}

void FileActions::choose_export() {
    QStringList filters;
    for (const std::string& extension : window_.engine().outputs) {
        filters.push_back(
            QString("%1 (*%2)")
                .arg(QString::fromStdString(extension).mid(1).toUpper(), QString::fromStdString(extension)));
    }
    QFileDialog dialog(&window_, "Export", folder_, filters.join(";;"));
    dialog.setAcceptMode(QFileDialog::AcceptSave);
    dialog.setDefaultSuffix(QString::fromStdString(window_.engine().outputs.front()));
    dialog.selectFile(QString::fromStdString(window_.workspace().compare_pane().figure_shown().layer.name));
    connect(&dialog, &QFileDialog::filterSelected, &dialog,
            [&](const QString& filter) { dialog.setDefaultSuffix(filter.section("*.", 1).chopped(1)); });
    bool wanted = dialog.exec() == QDialog::Accepted;
    if (wanted && is_figure(dialog.selectedFiles().front().toStdString())) {
        figure_side_ =
            QInputDialog::getInt(&window_, "Export a figure", "Pixels along the image's longer side:", figure_side_,
                                 static_cast<int>(figure_sides.low), static_cast<int>(figure_sides.high), 100, &wanted);
    }
    if (wanted) {
        export_to(dialog.selectedFiles().front());
    }
}

void FileActions::export_to(const QString& path) {
    const auto& shown = window_.shown();
    if (!shown) {
        return;
    }
    Figure look = window_.workspace().compare_pane().figure_shown();
    std::vector<std::filesystem::path> inputs;
    for (Recipe recipe : {shown->recipe, window_.workspace().form().recipe()}) {
        for (const std::string* file : paths_in(recipe)) {
            if (!file->empty()) {
                inputs.emplace_back(*file);
            }
        }
    }
    exporting_ =
        std::async(std::launch::async, [this, path, inputs, engine = &window_.engine(), side = figure_side_,
                                        rest = Result{.table = shown->result.table, .writers = shown->result.writers},
                                        kept = std::move(look), before = std::move(exporting_)]() mutable {
            const Figure figure = std::move(kept); // the future outlives the job, and must not hold the pixels
            if (const std::future<void> earlier = std::move(before); earlier.valid()) {
                earlier.wait();
            }
            try {
                require_known_format(path.toStdString(), *engine);
                require_safe_output(path.toStdString(), inputs);
                write_output(path.toStdString(), std::exchange(rest, {}), figure.layer, &figure, side);
                QMetaObject::invokeMethod(this,
                                          [this, path] { window_.statusBar()->showMessage("Wrote " + path, 5000); });
            } catch (const std::exception& error) {
                QMetaObject::invokeMethod(this, [this, why = QString::fromStdString(explain(error))] {
                    window_.workspace().banner().show_error(why, false);
                });
            }
        });
}

} // namespace phasor
