#pragma once

#include "core/cfar/detection_set.hpp"

namespace phasor::cfar {

struct Target {
    std::size_t peak; ///< its strongest cell, in the set
    double row;
    double column;
    double power_db;
    double snr_db;
    int cells;
    Shape extent;
};

struct Grouping {
    int reach;                     ///< cells this near each other are neighbours
    bool splits_at_peaks;          ///< else all neighbours are one target
    std::vector<float> row_scales; ///< that the chain has applied, which would pull a peak toward MTI's notch
};

/// The strongest first. `noise_meter` gives the noise that each SNR is against.
std::vector<Target> group_targets(const DetectionSet& set, const Grouping& grouping, const Raster& map,
                                  Detector& detector, const Design& noise_meter, const Progress& progress);

} // namespace phasor::cfar
