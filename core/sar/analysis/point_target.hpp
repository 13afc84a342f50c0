#pragma once

// Measures point targets in a focused image.

#include "core/base/progress.hpp"
#include "core/image/raster.hpp"
#include "core/sar/analysis/lobes.hpp"

#include <functional>
#include <optional>
#include <string>

namespace phasor::sar {

struct TargetResponse {
    double row = 0;
    double column = 0;
    double power_db = 0;
    std::optional<LobeFigures> range;
    std::optional<LobeFigures> azimuth;
    std::string flaw;                 ///< why a figure is missing or unsure; empty if none is
    std::shared_ptr<const Chip> chip; ///< null at the image's edge
    Pixel chip_corner;
};

inline constexpr int usual_chip = 64;

struct TargetSearch {
    int most;
    int chip;
    /// It would alias the far side lobes in a chip. Unless the plan gives it, it is found from each chip.
    std::optional<double> azimuth_chirp;
    int largest_chip = 0;                ///< that it may double to, where side lobes are cut off
    double shear = 0;                    ///< the plan's: the chirp is level along it
    std::optional<double> squint_cosine; ///< found from the side lobes, unless it is given
    /// From a pixel to the nearest seam between bursts, if there are any.
    std::function<double(Pixel)> rows_to_seam;
};

/// How the figures are defined, to print beside them.
std::string measuring_convention(std::optional<int> chip);

/// The region may reach past the image.
Pixel brightest_in(const Raster& image, const Region& region);

TargetResponse measure_target(const Raster& image, Pixel brightest, const TargetSearch& search);

/// Up to `most` peaks within 12 dB of the brightest and at least half a chip apart, measured; the brightest first.
std::vector<TargetResponse> measure_targets(const Raster& complex_image, const TargetSearch& search,
                                            const Progress* progress = nullptr);

} // namespace phasor::sar
