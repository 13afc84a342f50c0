#pragma once

#include "core/cfar/grouping.hpp"
#include "core/workbench/result.hpp"

namespace phasor::cfar {

/// What a simulation put on the map.
struct Truth {
    std::vector<TrueTarget> targets;
    Pixel main_lobe; ///< how far a target's own cells may reach
};

/// Adds the table, the marks and the counts to a result whose first layer is the map. With truth, it scores them.
void report_targets(Result& result, const Request& request, const DetectionSet& set, const std::vector<Target>& targets,
                    const std::optional<Truth>& truth);

} // namespace phasor::cfar
