#pragma once

#include "core/base/progress.hpp"
#include "core/unwrap/solver/grid.hpp"

#include <span>
#include <vector>

namespace phasor::unwrap {

struct Flood {
    std::vector<Link::Word> links; ///< by grid index, straight to each patch's seed
    std::vector<Index> order;      ///< of visit
};

/// The serial method of the textbooks: from the best pixel, always on to the best one beside those already done.
Flood flood_pixels(const Grid& grid, std::span<const Sample> samples, int levels, Progress& progress);

} // namespace phasor::unwrap
