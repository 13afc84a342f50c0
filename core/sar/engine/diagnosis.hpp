#pragma once

#include "core/base/note.hpp"
#include "core/sar/doppler/beam_spectrum.hpp"
#include "core/sar/doppler/centroid.hpp"
#include "core/workbench/settings.hpp"

#include <optional>

namespace phasor::sar {

/// What a sample of the echoes says of the radar's parameters. It does not depend on the centroid that is given.
class Diagnosis {
public:
    /// Simulated echoes were made with this very radar, so only their centroid is looked at.
    Diagnosis(const Echoes& echoes, bool are_simulated);

    /// Whether it still holds for this radar, as it does after a small change.
    [[nodiscard]] bool serves(const Radar& radar) const;

    [[nodiscard]] CentroidEstimate estimate(const Radar& radar) const;
    /// On that estimate, if it is unsure.
    [[nodiscard]] std::optional<Note> on_estimate(const Radar& radar) const;

    /// On the chirp's sign, the order of I and Q, or the mode, if the echoes contradict them.
    [[nodiscard]] std::optional<Note> on_radar(const Radar& radar, const Settings& settings) const;
    /// On a strip that is as short as a burst.
    [[nodiscard]] std::optional<Note> on_length(const Radar& radar, const Settings& settings) const;
    /// On a centroid that was given, if they contradict it.
    [[nodiscard]] std::optional<Note> on_centroid(const Radar& radar) const;

private:
    struct Signs {
        bool reverses_chirp = false;
        bool swaps_iq = false;
    };

    void try_other_signs(const Echoes& echoes);
    void look_for_drift(const Echoes& echoes);
    [[nodiscard]] bool has_phase() const;
    [[nodiscard]] bool may_be_lopsided(const Radar& radar) const;

    bool are_simulated_;
    PulsePairs pulses_;
    CentroidEstimate estimate_;
    Radar estimated_; ///< with that centroid
    BeamSpectrum spectrum_;
    Signs signs_;
    std::optional<double> drift_;  ///< of the centroid, in Hz/s, where it is not the mode's
    double drifting_centroid_ = 0; ///< as estimated with that drift
};

} // namespace phasor::sar
