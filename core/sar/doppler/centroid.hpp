#pragma once

// Reads the Doppler centroid and the beam from the echoes themselves.

#include "core/sar/doppler/pulse_pairs.hpp"

namespace phasor::sar {

struct CentroidEstimate {
    double hertz = 0;
    bool is_sure = false;     ///< of its whole PRFs; not in a scene with little contrast
    bool is_seen = false;     ///< whether any features were followed from one look to another
    bool is_disputed = false; ///< some part of the burst is sure of another
    bool is_even = false;     ///< all pulses agree on it within one PRF, and no few features decide it
    double match = 0;         ///< the mean of its looks, to compare with other readings of the same echoes
    double likeness = 0;      ///< of those looks; 1 at most
};

/// How long to go on while it is not sure. Only the last looks beyond 12 PRFs.
enum class Effort : std::uint8_t { glance, second_look, thorough };

/// The Doppler centroid of some echoes. The phase between pulses gives it within one PRF, and the way that features
/// walk in range gives the rest. The radar's own centroid is not read.
CentroidEstimate estimate_centroid(const Echoes& echoes, Effort effort = Effort::thorough);
/// The same, where their pulses are paired already.
CentroidEstimate estimate_centroid(const Echoes& given, const PulsePairs& pulses, Effort effort);

/// Whether one PRF of Doppler moves a feature by a sample while it is in view.
bool shows_range_walk(const Radar& radar);

} // namespace phasor::sar
