#include "app/window/teaching_actions.hpp"

#include "app/window/file_actions.hpp"
#include "app/window/lesson_panel.hpp"
#include "app/window/main_window.hpp"
#include "app/window/workspace.hpp"
#include "core/formats/files.hpp"
#include "widgets/banner.hpp"
#include "widgets/theme.hpp"

#include <QDir>
#include <QFileDialog>
#include <QMenu>
#include <QSettings>
#include <QToolBar>

namespace phasor {
namespace {

QFileInfoList built_in_lessons() {
    return QDir(":/lessons").entryInfoList(QDir::Files);
}

/// A file that is there already may have been edited, so it stays.
void copy_lessons(MainWindow& window) {
    const QString folder = QFileDialog::getExistingDirectory(&window, "Copy the lessons to");
    try {
        for (const QFileInfo& lesson : folder.isEmpty() ? QFileInfoList() : built_in_lessons()) {
            QFile file(lesson.filePath());
            if (const QString copy = folder + "/" + lesson.fileName();
                !QFile::exists(copy) && file.open(QFile::ReadOnly)) {
                write_file(copy.toStdString(), {file.readAll().toStdString()});
            }
        }
    } catch (const Error& error) {
        window.workspace().banner().show_error(error.what(), false);
    }
}

void fill_gallery(MainWindow& window, QMenu& menu) {
    for (const EngineEntry& engine : engines()) {
        for (const QFileInfo& file : built_in_lessons()) {
            if (const Course course = read_course(file.filePath());
                course.recipes.front().engine == engine.description.name) {
                menu.addAction(QString::fromStdString(engine.description.title + ": " + course.lesson.title), &window,
                               [&window, file] { open_lesson(window, file.filePath()); });
            }
        }
    }
    menu.addSeparator();
    menu.addAction("Open a lesson…", &window, [&window] {
        if (const QString path = QFileDialog::getOpenFileName(&window, "Open a lesson", {}, "Lessons (*.lesson)");
            !path.isEmpty()) {
            open_lesson(window, path);
        }
    });
    menu.addAction("Copy these to edit…", &window, [&window] { copy_lessons(window); });
}

} // namespace

void add_teaching_actions(MainWindow& window, QToolBar& bar) {
    bar.addSeparator();
    QMenu* lessons = add_menu(bar, "Lessons");
    QObject::connect(
        lessons, &QMenu::aboutToShow, lessons, [&window, lessons] { fill_gallery(window, *lessons); },
        Qt::SingleShotConnection);

    QMenu* menu = add_menu(bar, "Look");
    QAction* presenting = menu->addAction("Presentation", Qt::Key_F11);
    QAction* light = menu->addAction("Light theme", Qt::CTRL | Qt::Key_T);
    for (QAction* action : {presenting, light}) {
        action->setCheckable(true);
        action->setChecked(action == light && current_theme().is_light);
        QObject::connect(action, &QAction::toggled, &window, [&window, presenting, light] {
            apply_theme({light->isChecked(), presenting->isChecked()});
            QSettings().setValue("light", light->isChecked());
            window.rebuild();
        });
    }
    window.addActions(menu->actions());
}

void open_lesson(MainWindow& window, const QString& path) {
    try {
        const Course course = read_course(path);
        window.adopt(course.recipes.front());
        window.workspace().lesson().set_course(course);
    } catch (const std::exception& error) {
        window.workspace().banner().show_error(QString::fromStdString(explain(error)), false);
    }
}

} // namespace phasor
