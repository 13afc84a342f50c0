#pragma once

#include "core/image/raster.hpp"

#include <string>

namespace phasor {

/// Of the values as they are shown, without NaN, in words. A box of over 100,000 pixels is sampled on a grid.
std::string describe_box(const Raster& raster, const Region& box);

} // namespace phasor
