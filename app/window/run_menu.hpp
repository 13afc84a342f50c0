#pragma once

#include "app/runs/history.hpp"

#include <functional>

class QMenu;

namespace phasor {

class MainWindow;

/// Fills a menu with the other runs of this engine that are pinned or recent, newest first.
void list_runs(const MainWindow& window, QMenu& menu, const std::function<void(const History::Entry&)>& chosen);

} // namespace phasor
