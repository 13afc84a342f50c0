#pragma once

#include "core/radio/engine/truth_score.hpp"
#include "core/workbench/result.hpp"

namespace phasor::radio {

/// Puts the sources of a layer into its overlay, the result's table and metrics, and a writer of DS9 regions.
void report_sources(Result& result, Layer& layer, const std::vector<FoundSource>& sources, const GaussianShape& beam,
                    const std::vector<Match>& matches);

/// The outline at half maximum.
std::vector<Segment> ellipse(ImagePoint centre, const Beam& widths, double cell);

} // namespace phasor::radio
