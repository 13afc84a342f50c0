#pragma once

#include "core/base/progress.hpp"
#include "core/unwrap/solver/flow_network.hpp"

namespace phasor::unwrap {

/// Changes the arcs' cycles so that no residue is left, at the least total cost. Each arc must start at its own
/// optimum. The result does not depend on the number of threads, or on the order of `residues`.
void balance_residues(const Grid& grid, Arc* arcs, std::span<const Residue> residues, Progress& progress);

} // namespace phasor::unwrap
