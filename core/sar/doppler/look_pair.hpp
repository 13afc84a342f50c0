#pragma once

#include "core/sar/doppler/echoes.hpp"

#include <vector>

namespace phasor::sar {

/// Two coarse images by Doppler and range, each from a few pulses. Between them the ground moves in both, by amounts
/// that follow from its true Doppler. So they match only with the right centroid, chirp and order of I and Q.
class LookPair {
public:
    /// Of each look.
    static int pulses(const Radar& radar);

    /// The second starts `gap` pulses after the first. `place`, from 0 to 1, chooses the ranges of a wide swath.
    LookPair(const Echoes& echoes, int first_pulse, int gap, double place);

    /// The covariance of the two, where this radar's beam would have seen the ground.
    [[nodiscard]] double match(const Radar& radar) const;
    /// The match of two looks that are alike throughout.
    [[nodiscard]] double perfect_match() const { return perfect_; }
    /// The standard deviation of the match between unrelated ones.
    [[nodiscard]] double chance() const { return chance_; }

    /// Midway between the looks, and their mean Doppler within half a PRF of zero.
    [[nodiscard]] double time() const { return time_ + gap_ / 2; }
    [[nodiscard]] double baseband() const { return baseband_; }

private:
    Shape shape_;
    double time_;
    double gap_; ///< in seconds
    double first_range_ = 0;
    double baseband_ = 0;
    double perfect_ = 0;
    double chance_ = 0;
    // Steps of amplitude in range, which leave out the scene's broad shape.
    std::vector<float> before_;
    std::vector<float> after_;
};

} // namespace phasor::sar
