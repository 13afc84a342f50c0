#pragma once

#include "core/workbench/recipe.hpp"

#include <QObject>

#include <future>

class QMenu;
class QToolBar;

namespace phasor {

class MainWindow;

/// A button with a menu, at the end of a tool bar.
QMenu* add_menu(QToolBar& bar, const QString& title);

/// Opens, saves and exports for a main window.
class FileActions final : public QObject {
public:
    FileActions(MainWindow& window, QToolBar& bar);

    /// A preset, a recipe or data. If that fails, the window says why and keeps its image.
    void open(const QString& input, const std::string& engine = {});
    /// What the form holds.
    void save_to(const QString& path);
    /// Writes the layer shown, in the background.
    void export_to(const QString& path);

private:
    void add_open_menus(QToolBar& bar);
    void add_save_menu(QToolBar& bar);
    void choose_save();
    void choose_export();
    void remember(const QString& path);
    /// Asks where each missing file went. Returns false if the user gives up.
    bool find_moved_files(Recipe& recipe);

    MainWindow& window_;
    QString folder_; ///< where the dialogs start
    QString saved_as_;
    Recipe saved_;
    int figure_side_;
    std::future<void> exporting_; ///< closing the window waits for it
};

} // namespace phasor
