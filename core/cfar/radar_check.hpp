#pragma once

#include "core/base/note.hpp"
#include "core/cfar/pulse_fit.hpp"
#include "core/workbench/settings.hpp"

namespace phasor::cfar {

/// Compares the radar's parameters with one input's raw samples. It measures again only for another pulse.
class RadarCheck {
public:
    explicit RadarCheck(const Cube& cube);

    /// What the samples contradict, with the likely remedy.
    std::optional<Note> doubt(const Settings& settings);

private:
    /// The shares of the echoes' energy. What is left lies where the two meet.
    struct BeatSides {
        double positive = 0;
        double negative = 0;
    };

    [[nodiscard]] BeatSides measure_beat() const;
    std::optional<Note> doubt_beat(const Settings& settings);
    std::optional<Note> doubt_pulse(const Settings& settings);

    Survey survey_;
    std::optional<BeatSides> sides_;
    std::optional<Pulse> given_;
    Pulse fitted_{};
};

} // namespace phasor::cfar
