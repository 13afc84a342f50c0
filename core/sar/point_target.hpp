#pragma once

#include "core/base/parameter.hpp"
#include "core/base/progress.hpp"
#include "core/base/raster.hpp"
#include "core/sar/chip.hpp"

#include <optional>
#include <string>

namespace phasor::sar {

/// Along one line of side lobes.
struct LobeFigures {
    double pslr_db;
    double islr_db;
    double width; ///< at half power, in pixels
    Range main_lobe;
    // The cut, from its peak.
    std::vector<double> distances;
    std::vector<double> levels_db;
};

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
    double azimuth_chirp = 0; ///< the plan's, if it is known; it would alias the far side lobes in a chip
    int largest_chip = 0;     ///< that it may double to, where side lobes are cut off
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
