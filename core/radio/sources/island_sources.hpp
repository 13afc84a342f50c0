#pragma once

// Each hill of an island is fitted with Gaussians, with the other hills taken away. A fit is believed only if it agrees
// with its pixels. What the believed fits leave unexplained is summed, so no flux is lost and none is invented.

#include "core/radio/sources/found_source.hpp"
#include "core/radio/sources/hill_fit.hpp"
#include "core/radio/sources/islands.hpp"

namespace phasor::radio {

/// In a restored image.
std::vector<FoundSource> sources_on(const Island& island, const Yardstick& yardstick);

/// In a dirty image, where a PSF is like its beam only above half its peak.
std::vector<FoundSource> main_lobes_on(const Island& island, const Yardstick& yardstick);

} // namespace phasor::radio
