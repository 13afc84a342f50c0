#pragma once

#include "core/formats/arrays/input_scale.hpp"
#include "core/workbench/settings.hpp"

namespace phasor::cfar {

/// In the order of the `input-kind` parameter's choices.
enum class InputKind : std::uint8_t { map, pulses, fmcw };

inline bool has_falling_chirp(const Settings& settings) {
    return settings.optional_number("chirp-rate").value_or(0) < 0;
}

/// Where a simulated target is on the map.
struct TrueTarget {
    double row;
    double column;
};

/// An engine's input. Raw samples are complex, as pulses x channels x samples. A map has one channel, of complex cells
/// or of powers.
struct Cube {
    HostArray array;
    int channels = 1;
    int looks = 1; ///< channels that a map's powers already sum
    bool was_real = false;
    bool has_blanks = false;
    std::optional<std::vector<TrueTarget>> truth;
    InputScale scale;

    [[nodiscard]] int pulses() const { return array.shape.rows / channels; }
    [[nodiscard]] int samples() const { return array.shape.columns; }
};

/// Reads or simulates.
Cube load_cube(const Settings& settings, Progress& progress);

} // namespace phasor::cfar
