#pragma once

#include "core/sar/doppler/echoes.hpp"

#include <vector>

namespace phasor::sar {

/// The product of a pulse with the one before, at times all over the bursts. Its phase is the mean Doppler there,
/// within one PRF. Tones of interference, samples that never change and blank pulses are left out.
class PulsePairs {
public:
    explicit PulsePairs(const Echoes& echoes);

    /// Within half a PRF of zero, at time zero, for a beam whose Doppler rises at `rate`.
    [[nodiscard]] double baseband(double rate) const;

    /// How well the products agree with that rate, in standard errors of chance.
    [[nodiscard]] double agreement(double rate) const;
    /// Whether nearly all of them do, as over a scene that fills the beam throughout.
    [[nodiscard]] bool all_follow(double rate) const;
    /// Whether they are also much alike in size, so that no few features decide the Doppler.
    [[nodiscard]] bool are_even(double rate) const;
    /// How far the stronger end of the burst stands above the other, or above the mean if both do. It is over the
    /// mean, and each end is this share of the burst.
    [[nodiscard]] double imbalance(double share) const;
    [[nodiscard]] double best_rate() const;
    /// The seconds over which there are echoes.
    [[nodiscard]] double duration() const;

private:
    [[nodiscard]] Complex<double> sum(double rate) const;

    double prf_;
    std::vector<double> times_;
    std::vector<Complex<double>> products_;
};

} // namespace phasor::sar
