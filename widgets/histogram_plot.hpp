#pragma once

#include "core/workbench/result.hpp"
#include "widgets/plot.hpp"

#include <array>

class QCPItemRect;
class QCPItemStraightLine;

namespace phasor {

/// The distribution of a layer's values, with the colour scale's limits to drag.
class HistogramPlot final : public Plot {
    Q_OBJECT

public:
    HistogramPlot();
    void show_values(const Layer& layer, Range limits);

signals:
    void limits_dragged(Range limits);

private:
    void frame_limits();
    void place_handles();
    void drag_to(double x);

    std::shared_ptr<const std::vector<float>> sample_;
    Range limits_;
    std::array<QCPItemStraightLine*, 2> handles_{};
    QCPItemRect* band_;
    std::optional<bool> dragging_high_; ///< empty unless a drag is under way
};

} // namespace phasor
