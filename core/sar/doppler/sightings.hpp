#pragma once

#include "core/sar/doppler/echoes.hpp"

#include <optional>
#include <vector>

namespace phasor::sar {

/// The Doppler along a burst, with its whole PRFs, wherever the scene's features make it plain. It shows what the phase
/// between pulses cannot: a few targets, whole PRFs apart.
class Sightings {
public:
    explicit Sightings(const Echoes& echoes);

    /// Whether the scene is mostly a few bright features.
    [[nodiscard]] bool are_few() const { return are_few_; }
    /// Whether they lie further apart than a beam that is steered at this rate could have seen.
    [[nodiscard]] bool rule_out(double rate) const;
    /// That of the beam which they follow, if there is one.
    [[nodiscard]] std::optional<double> rate() const;

private:
    struct Sighting {
        double time;
        double doppler;
        double power;
        bool is_at_an_end; ///< of the burst
    };

    [[nodiscard]] bool is_through_skirt(const Sighting& own) const;

    Radar radar_;
    std::vector<Sighting> all_;
    bool are_few_ = false;
};

} // namespace phasor::sar
