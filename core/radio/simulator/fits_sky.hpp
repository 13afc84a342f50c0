#pragma once

#include "core/radio/simulator/simulation_files.hpp"

namespace phasor::radio {

/// In Jy per pixel. Blank pixels are NaN.
SkyPicture read_fits_sky(const std::filesystem::path& path);

} // namespace phasor::radio
