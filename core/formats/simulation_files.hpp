#pragma once

// The text files that the radio simulator reads. docs/radio-files.md describes them.

#include "core/base/sky_frame.hpp"
#include "core/formats/array_file.hpp"
#include "core/radio/array_layout.hpp"
#include "core/radio/sky_model.hpp"

#include <filesystem>

namespace phasor {

radio::ArrayLayout read_layout(const std::filesystem::path& path);

radio::SkyModel read_sky_model(const std::filesystem::path& path, SkyPosition phase_centre);

/// Point sources on a grid, with east to the left and row 0 in the south.
struct SkyPicture {
    HostArray fluxes;
    Pixel middle{fluxes.shape.rows / 2, fluxes.shape.columns / 2};
    std::optional<double> cell; ///< where the file states it
};

/// By its extension.
bool is_sky_picture(const std::filesystem::path& path);
/// FITS images keep their values; in other pictures the brightest pixel has 1 Jy.
SkyPicture read_sky_picture(const std::filesystem::path& path, Progress& progress);

} // namespace phasor
