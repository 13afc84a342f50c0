#pragma once

#include "core/cfar/detector.hpp"
#include "core/image/chart.hpp"
#include "core/image/layer.hpp"

namespace phasor::cfar {

/// The map around a cell, along the window's axis, with the threshold of each of `designs`.
Chart cut_chart(const Layer& map, Pixel centre, const std::vector<Design>& designs, Detector& detector,
                InputScale scale);

/// Pd against SNR: `trials` windows of fresh noise go through the detector's own arithmetic, beside theory.
Chart detection_chart(const Request& request, const Factor& factor, bool fluctuates, int trials,
                      const Progress& progress);

} // namespace phasor::cfar
