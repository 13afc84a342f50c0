#pragma once

#include "core/image/inspection.hpp"
#include "core/workbench/recipe.hpp"

#include <QWidget>

class QLabel;

namespace phasor {

class ChartPlot;
class Inset;

/// An inspection's small image and its charts, and below them the run's own charts.
class Inspector final : public QWidget {
public:
    explicit Inspector(Qt::Orientation orientation);

    /// When `recipe` differs from the last one, that run's curves become the ghosts.
    void show_inspection(const Inspection& inspection, const std::vector<Chart>& of_run, const Recipe& recipe);
    void forget_ghosts();

private:
    QLabel* heading_;
    Inset* inset_;
    std::vector<ChartPlot*> plots_;
    Recipe recipe_;
    std::vector<Chart> shown_;
    std::vector<Chart> before_;
};

} // namespace phasor
