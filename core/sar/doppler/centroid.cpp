#include "core/sar/doppler/centroid.hpp"

#include "core/sar/doppler/aliases.hpp"

#include <algorithm>

namespace phasor::sar {
namespace {

constexpr int most_ambiguity = 64;
constexpr int glance_pairs = 3;
constexpr int second_look_pairs = 8;
constexpr int most_pairs = 24;
constexpr double least_walk = 0.5; // samples for each PRF, to be sure of it

/// Near enough to see much the same ground.
double longest_gap(const Radar& radar) {
    return lesser<double>(radar.echoes.rows - LookPair::pulses(radar), 0.4 * radar.dwell_time() * radar.prf);
}

/// A longer walk would depend too much on where in its bin a feature's Doppler lies. But that Doppler must fall by a
/// few bins, to show which way it goes.
int widest_gap(const Radar& radar) {
    const double few_bins = 3 * radar.prf * radar.prf / (LookPair::pulses(radar) * radar.doppler_rate());
    return greater(static_cast<int>(lesser(longest_gap(radar), greater(gap_for_walk(radar, 16), few_bins))), 1);
}

int pairs_for(Effort effort) {
    if (effort == Effort::glance) {
        return glance_pairs;
    }
    return effort == Effort::thorough ? most_pairs : second_look_pairs;
}

/// Adds pairs of looks until one candidate leads clearly.
CentroidEstimate choose_among(const std::vector<Radar>& candidates, const Echoes& echoes, int pairs) {
    const Radar& radar = echoes.radar;
    const int widest = widest_gap(radar);
    // Each total leaves out its best pair, in which two different features may have met by chance.
    std::vector<double> totals(candidates.size());
    std::vector<double> best_pairs(candidates.size());
    std::vector<std::size_t> sure_pairs;
    double variance = 0;
    double perfect = 0;
    CentroidEstimate estimate;
    for (int pair = 0; pair < pairs && !estimate.is_sure; ++pair) {
        const int gap = widest - pair % 4 * widest / 8;
        const double place = std::fmod(0.5 + pair * std::numbers::phi, 1); // evenly spread, however many there are
        const int room = greater(radar.echoes.rows - gap - LookPair::pulses(radar), 0);
        const LookPair looks(echoes, static_cast<int>(place * room), gap, place);
        const std::vector<double> matches = matches_of(looks, candidates);
        for (std::size_t index = 0; index < totals.size(); ++index) {
            totals[index] += lesser(matches[index], best_pairs[index]);
            best_pairs[index] = greater(matches[index], best_pairs[index]);
        }
        if (const Winner own(matches, looks.chance()); own.is_clear) {
            sure_pairs.push_back(own.index);
        }
        variance += looks.chance() * looks.chance();
        perfect += looks.perfect_match();
        const Winner winner(totals, std::sqrt(variance));
        estimate = {.hertz = candidates[winner.index].centroid,
                    .is_sure = winner.is_clear && pair + 1 >= glance_pairs && widest >= gap_for_walk(radar, least_walk),
                    .is_seen = winner.is_seen,
                    .is_disputed = std::ranges::count(sure_pairs, winner.index) < std::ssize(sure_pairs),
                    .match = totals[winner.index] / greater(pair, 1),
                    .likeness = perfect > 0 ? (totals[winner.index] + best_pairs[winner.index]) / perfect : 0};
    }
    return estimate;
}

} // namespace

bool shows_range_walk(const Radar& radar) {
    return longest_gap(radar) >= gap_for_walk(radar, 1);
}

CentroidEstimate estimate_centroid(const Echoes& echoes, Effort effort) {
    return estimate_centroid(echoes, PulsePairs(echoes), effort);
}

CentroidEstimate estimate_centroid(const Echoes& given, const PulsePairs& pulses, Effort effort) {
    Echoes echoes = given;
    echoes.radar.centroid = 0;
    const Radar& radar = echoes.radar;
    const bool is_thorough = effort == Effort::thorough;
    std::vector<Radar> candidates =
        aliases(radar, pulses.baseband(radar.steering_rate()), is_thorough ? most_ambiguity : usual_ambiguity);
    for (Radar& alias : candidates) { // squint slows the steering
        if (radar.is_steered() && std::abs(radar.sine(alias.centroid)) <= widest_sine) {
            alias.centroid += std::remainder(pulses.baseband(alias.steering_rate()) - alias.centroid, radar.prf);
        }
    }
    CentroidEstimate estimate = choose_among(candidates, echoes, pairs_for(effort));
    constexpr double beyond_rivalry = 0.3; // a likeness that no alias further out could better
    const bool has_all = is_thorough || candidates.size() <= 2 * usual_ambiguity;
    estimate.is_sure = candidates.size() == 1 || (estimate.is_sure && (has_all || estimate.likeness > beyond_rivalry));
    if (!estimate.is_seen) {
        estimate.hertz = std::remainder(estimate.hertz, radar.prf);
    }
    Radar found = radar;
    found.centroid = estimate.hertz;
    estimate.is_even = pulses.are_even(found.steering_rate());
    return estimate;
}

} // namespace phasor::sar
