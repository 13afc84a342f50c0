#pragma once

#include "core/radio/data/visibilities.hpp"
#include "core/radio/simulator/sky_model.hpp"
#include "core/radio/sources/source_finder.hpp"
#include "core/workbench/result.hpp"

namespace phasor::radio {

/// A true point source in the image, and the one found there.
struct Match {
    Source truth;
    ImagePoint place;
    std::optional<std::size_t> found;
};

/// With each flux as its spectrum makes it over the selected channels. `frequency` is where the fluxes are stated.
SkyModel as_selected(SkyModel sky, double frequency, const Visibilities& visibilities,
                     const std::optional<Selection>& selection);

/// The brightest choose first. Points that extended emission would drown are left out.
std::vector<Match> match_truth(const SkyModel& truth, const std::vector<FoundSource>& sources, const Layer& layer,
                               const Beam& beam);

/// Along the tangent plane.
double position_error(const Match& match, const FoundSource& source, double cell);

/// Metrics and charts of completeness and of errors, if there is any match.
void report_truth(Result& result, const std::vector<Match>& matches, const std::vector<FoundSource>& sources,
                  double cell);

} // namespace phasor::radio
