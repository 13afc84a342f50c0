#pragma once

#include "app/runs/sweep.hpp"

#include <QSplitter>

class QTableWidget;

namespace phasor {

class ChartPlot;

/// A sweep's points: one metric as a heat map, and against another with the best frontier.
class SweepView final : public QSplitter {
    Q_OBJECT

public:
    SweepView();

    void show_points(const Sweep& sweep, const std::vector<SweepPoint>& points, const Metric& x, const Metric& y);

signals:
    void chosen(Pixel place);

private:
    void fill_map(const Sweep& sweep, const std::vector<SweepPoint>& points, const Metric& metric);

    QTableWidget* map_;
    ChartPlot* plot_;
    std::vector<Pixel> plotted_;
};

} // namespace phasor
