#pragma once

#include "app/cli/arguments.hpp"
#include "core/device/ranks.hpp"

namespace phasor::cli {

/// Runs the commands, prints and writes their results, and returns this rank's exit status. The ranks take turns at
/// several commands or at a sweep's points, and share a single run if its engine can be shared. Of several commands,
/// one that fails does not stop the others.
int execute(const std::vector<Command>& commands, Ranks& ranks);

/// A failure counts for more than a missed limit.
int worst_status(const std::vector<int>& statuses);

} // namespace phasor::cli
