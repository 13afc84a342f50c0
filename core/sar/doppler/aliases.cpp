#include "core/sar/doppler/aliases.hpp"

#include "core/device/parallel.hpp"

#include <algorithm>
#include <utility>

namespace phasor::sar {
namespace {

// In standard deviations of chance.
constexpr double least_match = 6;
constexpr double least_lead = 4;

} // namespace

double gap_for_walk(const Radar& radar, double samples) {
    return samples * radar.range_spacing() / (radar.wavelength() / 2);
}

std::vector<Radar> aliases(Radar radar, double doppler, int most) {
    std::vector<Radar> radars;
    for (int ambiguity = -most; ambiguity <= most; ++ambiguity) {
        radar.centroid = doppler + ambiguity * radar.prf;
        if (ambiguity == 0 || std::abs(radar.sine(radar.centroid)) <= widest_sine) {
            radars.push_back(radar);
        }
    }
    return radars;
}

std::vector<double> matches_of(const LookPair& looks, const std::vector<Radar>& candidates) {
    std::vector<double> matches(candidates.size());
    parallel_for(matches.size(), [&](std::size_t index) { matches[index] = looks.match(candidates[index]); });
    return matches;
}

Winner::Winner(std::vector<double> scores, double chance)
    : index(std::ranges::max_element(scores) - scores.begin()), is_seen(scores[index] > least_match * chance) {
    const double best = std::exchange(scores[index], 0);
    is_clear = is_seen && best - std::ranges::max(scores) > least_lead * chance;
}

} // namespace phasor::sar
