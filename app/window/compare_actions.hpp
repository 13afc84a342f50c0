#pragma once

#include "app/runs/history.hpp"

#include <QObject>

class QToolBar;

namespace phasor {

class Comparison;
class MainWindow;

/// The Compare menu, and its comparison.
class CompareActions final : public QObject {
public:
    CompareActions(MainWindow& window, QToolBar& bar);
    ~CompareActions() override;

    /// Call when the window has a new workspace. It ends the comparison.
    void attach();
    /// Ends a comparison that has nothing to show yet.
    void cancel();

private:
    void compare_with(const Recipe& recipe, const QString& name, int repeat = 1);
    void compare_with_run(const History::Entry& entry);
    void compare_backends();
    void compare_layer_shown();
    void stop_comparing();

    MainWindow& window_;
    std::unique_ptr<Comparison> comparison_;
};

} // namespace phasor
