#pragma once

// Finds and measures the sources in an image.

#include "core/radio/clean/local_noise.hpp"
#include "core/radio/gridding/imager.hpp"
#include "core/radio/sources/found_source.hpp"

namespace phasor::radio {

inline constexpr std::size_t most_sources = 20'000;

struct SourceSearch {
    GaussianShape beam;
    double threshold; ///< times the local noise
    double faintest;  ///< below which the plan's own error could make a peak
    bool takes_negatives;
    bool is_dirty;
};

/// The brightest first.
std::vector<FoundSource> find_sources(const Raster& image, const LocalNoise& noise, const SourceSearch& search,
                                      Imager& imager, const Progress& progress);

} // namespace phasor::radio
