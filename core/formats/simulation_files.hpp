#pragma once

// The text files that the radio simulator reads. docs/formats.md describes them.

#include "core/base/sky_frame.hpp"
#include "core/radio/array_layout.hpp"
#include "core/radio/sky_model.hpp"

#include <filesystem>

namespace phasor {

radio::ArrayLayout read_layout(const std::filesystem::path& path);

radio::SkyModel read_sky_model(const std::filesystem::path& path, SkyPosition phase_centre);

} // namespace phasor
