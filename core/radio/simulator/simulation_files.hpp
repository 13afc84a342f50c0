#pragma once

// The text files that the radio simulator reads. docs/radio-files.md describes them.

#include "core/formats/arrays/array_file.hpp"
#include "core/image/sky_frame.hpp"
#include "core/radio/simulator/array_layout.hpp"
#include "core/radio/simulator/sky_model.hpp"

#include <filesystem>

namespace phasor {

radio::ArrayLayout read_layout(const std::filesystem::path& path);

struct SkyList {
    radio::SkyModel sources;
    std::vector<std::string> notes;
};

/// Fluxes with a frequency of their own are brought to `frequency`, if one is given.
SkyList read_sky_model(const std::filesystem::path& path, SkyPosition phase_centre,
                       std::optional<double> frequency = {});

/// Point sources on a grid, with east to the left and row 0 in the south.
struct SkyPicture {
    HostArray fluxes;
    Pixel middle{fluxes.shape.rows / 2, fluxes.shape.columns / 2};
    std::optional<double> cell;       ///< where the file states it
    std::optional<SkyPosition> place; ///< of `middle`, likewise
    std::vector<std::string> notes;
};

/// By its extension.
bool is_sky_picture(const std::filesystem::path& path);
/// FITS images keep their values; in other pictures the brightest pixel has 1 Jy.
SkyPicture read_sky_picture(const std::filesystem::path& path, Progress& progress);

} // namespace phasor
