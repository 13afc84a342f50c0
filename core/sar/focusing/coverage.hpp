#pragma once
// What a radar's echoes cover in time, Doppler and range frequency, and so which method and grid can focus them.

#include "core/sar/focusing/plan.hpp"

namespace phasor::sar {

/// The furthest that the echoes of one burst reach from their middle, over the beam and the pulse's band.
struct Coverage {
    double doppler = 0;     ///< from the centroid
    double image_time = 0;  ///< of closest approach
    double folded_time = 0; ///< the same, before a burst's image is unfolded

    /// For slant ranges within `half_swath` of the middle sample's.
    Coverage(const Radar& radar, double half_swath);
};

/// Whether a band leaves the PRF unaliased, or is no more aliased than the beam makes it.
bool prf_holds(const Radar& radar, double band);

/// The rows that a stripmap image needs on each side, beyond those of the echoes, for its sheared fully focused part.
int extra_rows(const Radar& radar);

/// How many of the image's columns there must be to each sample of the echoes: 1, unless squint skews a target's
/// spectrum too far for that grid.
double range_fineness(const Radar& radar);

/// Whether its approximations move side lobes by about 0.1 dB at most, or 0.3 dB under an azimuth window, and its grid
/// holds the image.
bool suits_chirp_scaling(const Radar& radar, const FocusOptions& options);

/// How much a ScanSAR burst is padded for chirp scaling.
inline constexpr double scansar_padding = 1.75;

} // namespace phasor::sar
