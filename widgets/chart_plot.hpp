#pragma once

#include "core/image/chart.hpp"
#include "widgets/plot.hpp"

class QCPItemRect;

namespace phasor {

class ChartPlot final : public Plot {
    Q_OBJECT

public:
    ChartPlot();

    /// `ghosts` are drawn faintly behind it.
    void show_chart(const Chart& chart, const std::vector<Series>& ghosts = {});

signals:
    /// Of the first series.
    void point_clicked(std::size_t index);

private:
    void add_series(const Series& series, const QColor& colour);

    QCPItemRect* band_;
    Series first_;
};

} // namespace phasor
