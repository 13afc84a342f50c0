#pragma once

#include "core/sar/analysis/target_view.hpp"
#include "core/workbench/result.hpp"
#include "core/workbench/settings.hpp"

namespace phasor::sar {

/// Adds the targets' table, their marks, their means and the verdict on the user's limits.
void report_targets(Result& result, const Settings& settings, const std::vector<TargetResponse>& targets,
                    const ImageOrigin& origin);

} // namespace phasor::sar
