#pragma once

class QToolBar;

namespace phasor {

class MainWindow;

/// The outlets of the engine in use.
void add_send_menu(MainWindow& window, QToolBar& bar);

} // namespace phasor
