#pragma once

#include "core/radio/data/visibilities.hpp"
#include "core/radio/io/celestial_frames.hpp"

namespace phasor::radio {

/// A field's phase centre at its first sample, as the file gives it.
struct StoredCentre {
    SkyPosition position;
    std::optional<CelestialFrame> frame;
    std::optional<CelestialFrame> uvw_frame; ///< whose north v points to, if it has one of its own
    std::vector<std::string> notes;
};

/// Sets the phase centre and its system. From a frame that images cannot be in, the centre goes to J2000, and the
/// baselines turn with it.
void set_phase_centre(const StoredCentre& centre, Visibilities& visibilities);

} // namespace phasor::radio
