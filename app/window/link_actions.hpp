#pragma once

#include "app/history.hpp"

#include <QObject>

class QMenu;
class QToolBar;

namespace phasor {

class Comparison;
class MainWindow;

/// What brings runs together: the Compare menu with its comparison, and the Send menu.
class LinkActions final : public QObject {
public:
    LinkActions(MainWindow& window, QToolBar& bar);
    ~LinkActions() override;

    /// Call when the window has a new workspace. It ends the comparison.
    void attach();

private:
    void fill_send_menu(QMenu& menu);
    /// An action for each run of this engine that is pinned or recent, newest first.
    void list_runs(QMenu& menu, const std::function<void(const History::Entry&)>& chosen);
    void compare_with(const Recipe& recipe, const QString& name, int repeat = 1);
    void compare_with_run(const History::Entry& entry);
    void compare_backends();
    void compare_layer(const Layer& layer);
    void stop_comparing();

    MainWindow& window_;
    std::unique_ptr<Comparison> comparison_;
};

} // namespace phasor
