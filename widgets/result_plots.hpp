#pragma once

#include "core/workbench/result.hpp"
#include "widgets/plot.hpp"

namespace phasor {

/// The row and the column through one pixel.
class CutPlot final : public Plot {
public:
    CutPlot();
    /// `reference`, if there is one, is cut at the same place and drawn dashed.
    void show_cuts(const Layer& layer, const Layer* reference, Pixel pixel);
    /// In place of the cuts.
    void show_profile(const Layer& layer, const Layer* reference, Pixel from, Pixel to);

private:
    double reach_ = 0; ///< of the offset axis, when it was last reset
};

class ScatterPlot : public Plot {
public:
    ScatterPlot();
    void show_points(const std::shared_ptr<const Scatter>& scatter);

protected:
    void zoom_by(double factor);

private:
    std::shared_ptr<const Scatter> shown_;
    double extent_ = 1;
    double zoom_ = 1;
};

class StagePlot final : public Plot {
public:
    StagePlot();
    void show_stages(const std::vector<StageTime>& stages);
};

} // namespace phasor
