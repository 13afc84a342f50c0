#pragma once

#include "core/base/chart.hpp"
#include "widgets/plot.hpp"

class QCPItemRect;

namespace phasor {

class ChartPlot final : public Plot {
public:
    ChartPlot();

    /// `ghosts` are drawn faintly behind it.
    void show_chart(const Chart& chart, const std::vector<Series>& ghosts = {});

private:
    void add_series(const Series& series, const QColor& colour);

    QCPItemRect* band_;
};

} // namespace phasor
