#pragma once

#include <QString>

class QToolBar;

namespace phasor {

class MainWindow;

/// The gallery of lessons, the presentation mode and the theme.
void add_teaching_actions(MainWindow& window, QToolBar& bar);

/// If that fails, the window says why.
void open_lesson(MainWindow& window, const QString& path);

} // namespace phasor
