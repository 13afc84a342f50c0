#pragma once

#include "core/base/result.hpp"
#include "core/base/settings.hpp"
#include "core/sar/target_view.hpp"

namespace phasor::sar {

/// Adds the targets' table, their marks, their means and the verdict on the user's limits.
void report_targets(Result& result, const Settings& settings, const std::vector<TargetResponse>& targets,
                    const ImageOrigin& origin);

} // namespace phasor::sar
