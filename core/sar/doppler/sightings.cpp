#include "core/sar/doppler/sightings.hpp"

#include "core/sar/doppler/aliases.hpp"

#include <algorithm>

namespace phasor::sar {

Sightings::Sightings(const Echoes& echoes) : radar_(echoes.radar) {
    constexpr int pairs = 32;
    constexpr int one_round = 16;
    constexpr double least_walk = 0.6; // samples; a short gap fits within a short dwell
    radar_.mode = Mode::stripmap;
    const int pulses = LookPair::pulses(radar_);
    const auto gap = static_cast<int>(clamped<double>(gap_for_walk(radar_, least_walk), pulses, radar_.echoes.rows));
    const int room = radar_.echoes.rows - gap - pulses;
    double best = 0;
    double perfect = 0;
    bool is_any_seen = false;
    // Each round spans the burst, so a scene without features is left after the first.
    for (int turn = 0; turn < pairs && room > pairs && (turn < one_round || is_any_seen); ++turn) {
        const int pair = turn % one_round * (pairs / one_round) + turn / one_round;
        const LookPair looks(echoes, spread_row(pair, pairs, room), gap, 0.5);
        const double near = radar_.centroid + std::remainder(looks.baseband() - radar_.centroid, radar_.prf);
        const std::vector<Radar> candidates = aliases(radar_, near, usual_ambiguity);
        const std::vector<double> matches = matches_of(looks, candidates);
        best += std::ranges::max(matches);
        perfect += looks.perfect_match();
        const Winner winner(matches, looks.chance());
        is_any_seen = is_any_seen || winner.is_seen;
        if (winner.is_clear) {
            all_.push_back({looks.time(), candidates[winner.index].centroid, looks.perfect_match(),
                            pair == 0 || pair == pairs - 1});
        }
    }
    constexpr double beyond_speckle = 0.3; // which differs from one look to the next
    are_few_ = best > beyond_speckle * perfect;
}

/// A real beam has no edge, and shows a bright feature far from its centre. That feature is brighter at another time,
/// or still brightening where the burst ends.
bool Sightings::is_through_skirt(const Sighting& own) const {
    constexpr double same_feature = 0.15; // of the PRF
    constexpr double faded = 0.4;
    const Sighting* strongest = &own;
    double faintest = own.power;
    for (const Sighting& other : all_) {
        if (std::abs(other.doppler - own.doppler + radar_.doppler_rate() * (other.time - own.time)) <
            same_feature * radar_.prf) {
            strongest = other.power > strongest->power ? &other : strongest;
            faintest = lesser(faintest, other.power);
        }
    }
    return (strongest->is_at_an_end ? faintest : own.power) < faded * strongest->power;
}

bool Sightings::rule_out(double rate) const {
    constexpr double usual_beam = 0.8; // of the PRF; a narrower one may have been given only for the window
    std::vector<double> offsets;
    for (const Sighting& sighting : all_) {
        if (!is_through_skirt(sighting)) {
            offsets.push_back(sighting.doppler - rate * sighting.time);
        }
    }
    std::ranges::sort(offsets);
    // One stray at each end does not count.
    return offsets.size() >= 4 &&
           offsets.end()[-2] - offsets[1] > greater(radar_.beam_bandwidth, usual_beam * radar_.prf);
}

std::optional<double> Sightings::rate() const {
    Sighting mean{};
    for (const Sighting& sighting : all_) {
        mean.time += sighting.time / static_cast<double>(all_.size());
        mean.doppler += sighting.doppler / static_cast<double>(all_.size());
    }
    // A feature's own Doppler falls while it is seen, which would bias a plain fit. Its place does not change.
    double rise = 0;
    double run = 0;
    for (const Sighting& sighting : all_) {
        const double time = sighting.time - mean.time;
        const double doppler = sighting.doppler - mean.doppler;
        const double place = time + doppler / radar_.doppler_rate();
        rise += place * doppler;
        run += place * time;
    }
    return run > 0 && !rule_out(rise / run) ? std::optional(rise / run) : std::nullopt;
}

} // namespace phasor::sar
