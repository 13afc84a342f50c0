#pragma once

#include "core/base/result.hpp"
#include "core/radio/sky_model.hpp"
#include "core/radio/source_finder.hpp"

namespace phasor::radio {

/// Puts the sources of a layer into its overlay, the result's table and metrics, and a writer of DS9 regions. With a
/// `truth`, it adds how complete and how accurate they are.
void report_sources(Result& result, Layer& layer, const std::vector<FoundSource>& sources, const Beam& beam,
                    const std::optional<SkyModel>& truth);

/// The outline at half maximum.
std::vector<Segment> ellipse(ImagePoint centre, const Beam& widths, double cell);

} // namespace phasor::radio
