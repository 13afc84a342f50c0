#pragma once

#include "core/image/layer.hpp"
#include "core/radio/engine/job.hpp"

namespace phasor::radio {

/// The frequencies that a job images.
struct Band {
    double middle; ///< the mean of its channels
    double width;  ///< from the outer edge of the lowest channel to that of the highest
};

Band band_of(const Visibilities& visibilities, const Job& job);

/// An image's frequency and Stokes axes, and what is known of its observation.
std::vector<HeaderEntry> sky_header(const Visibilities& visibilities, const Job& job);

} // namespace phasor::radio
