#pragma once
// Choosing among the Dopplers that lie whole PRFs apart.

#include "core/sar/doppler/look_pair.hpp"

namespace phasor::sar {

/// How many PRFs to each side a quick search goes.
inline constexpr int usual_ambiguity = 12;

/// The gap, in pulses, over which one PRF of Doppler moves a feature by so many samples.
double gap_for_walk(const Radar& radar, double samples);

/// The radar with each alias of a Doppler that can be focused as its centroid, up to `most` PRFs away.
std::vector<Radar> aliases(Radar radar, double doppler, int most);

std::vector<double> matches_of(const LookPair& looks, const std::vector<Radar>& candidates);

struct Winner {
    std::size_t index;
    bool is_seen;  ///< above chance
    bool is_clear; ///< and above the others

    /// `chance` is the standard deviation of a wrong candidate's score.
    Winner(std::vector<double> scores, double chance);
};

} // namespace phasor::sar
