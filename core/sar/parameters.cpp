#include "core/sar/parameters.hpp"

#include "core/formats/array_file.hpp"

namespace phasor::sar {
namespace {

using enum Parameter::Kind;
using Parameters = std::vector<Parameter>;

/// A radar's own numbers have no default: a file must never silently take another radar's.
Parameter measured(std::string name, std::string label, Dimension dimension, Range allowed, std::string help) {
    return {.name = std::move(name),
            .label = std::move(label),
            .dimension = dimension,
            .initial = std::string(unset),
            .allowed = allowed,
            .slider = {0.5, 2},
            .relative_slider = true,
            .help = std::move(help)};
}

Parameters radar_parameters() {
    Parameter steering = measured(
        "steering-factor", "Steering", Dimension::none, {0.02, 50},
        "The speed of the beam's footprint over the radar's: below 1 for sliding spotlight, above 1 for TOPS.");
    steering.applies_when = {{"mode", {"sliding", "tops"}}};
    return {
        {.name = "mode",
         .label = "Mode",
         .kind = choice,
         .initial = "stripmap",
         .choices = {"stripmap", "sliding", "scansar", "tops"},
         .help = "For ScanSAR and TOPS, the input is one burst."},
        measured("carrier", "Carrier", Dimension::frequency, {1e7, 1e12}, "The frequency at the middle of the pulse."),
        measured("sample-rate", "Sample rate", Dimension::frequency, {1e4, 1e11}, "Of complex samples in range."),
        measured("prf", "PRF", Dimension::frequency, {1, 1e6}, "Pulses per second."),
        measured("pulse-length", "Pulse length", Dimension::time, {1e-8, 0.1}, "Of the chirp."),
        measured("chirp-rate", "Chirp rate", Dimension::none, {-1e17, 1e17},
                 "In Hz/s, and negative for a falling chirp."),
        measured("near-range", "Near range", Dimension::length, {1, 1e8},
                 "c/2 times the first sample's delay from the middle of the pulse."),
        measured("speed", "Speed", Dimension::none, {0.1, 1e5}, "The effective speed, in m/s."),
        steering,
        {.name = "beam-bandwidth",
         .label = "Beam band",
         .dimension = Dimension::frequency,
         .initial = "auto",
         .allowed = {0.1, 1e6},
         .slider = {100, 1e4},
         .help = "The Doppler band that the beam lights, which the azimuth window covers. auto is 80% of the PRF."},
        {.name = "doppler-centroid",
         .label = "Centroid",
         .dimension = Dimension::frequency,
         .initial = "auto",
         .allowed = {-1e7, 1e7},
         .slider = {-1e4, 1e4},
         .help = "At the middle pulse, ambiguity included. auto estimates it from the echoes."},
    };
}

Parameters focusing_parameters() {
    const std::vector<std::string> windows{"none", "taylor", "kaiser", "hamming"};
    std::vector<std::string> azimuth_windows = windows;
    azimuth_windows.emplace_back("same");
    return {
        {.name = "window",
         .label = "Window",
         .kind = choice,
         .initial = "none",
         .choices = windows,
         .help = "Lowers side lobes, and widens the main lobe."},
        {.name = "azimuth-window",
         .label = "In azimuth",
         .kind = choice,
         .initial = "same",
         .choices = azimuth_windows,
         .help = "Another window for azimuth; window is then for range alone."},
        {.name = "side-lobes",
         .label = "Side lobes",
         .initial = "-30",
         .allowed = {-80, -14},
         .slider = {-60, -14},
         .help = "The level, in dB, that Taylor and Kaiser windows are designed for."},
        {.name = "padding",
         .label = "Padding",
         .kind = choice,
         .initial = "auto",
         .choices = {"auto", "none"},
         .help = "auto pads so that nothing wraps round the image's edges. none is faster, and wraps."},
    };
}

Parameters target_parameters() {
    const auto limit = [](std::string name, const std::string& figure) {
        return Parameter{.name = std::move(name),
                         .label = figure + " limit",
                         .initial = std::string(unset),
                         .allowed = {-100, 0},
                         .slider = {-45, -5},
                         .help = "In dB. A target fails if its " + figure +
                                 " is above this in range or azimuth, or cannot be measured."};
    };
    return {
        {.name = "targets",
         .label = "Targets",
         .kind = integer,
         .initial = "9",
         .allowed = {0, 1000},
         .slider = {0, 25},
         .help = "The most peaks to measure, among those within 12 dB of the brightest."},
        {.name = "chip",
         .label = "Chip",
         .kind = integer,
         .initial = "64",
         .allowed = {8, 256},
         .slider = {16, 128},
         .help = "Pixels along each side of the piece that is measured around a peak."},
        limit("pslr-limit", "PSLR"),
        limit("islr-limit", "ISLR"),
        backend_parameter(),
    };
}

Parameters scene_parameters() {
    return {
        {.name = "pulses",
         .label = "Pulses",
         .kind = integer,
         .initial = "1024",
         .allowed = {8, 1 << 20},
         .slider = {256, 16384},
         .help = "Rows of echoes."},
        {.name = "samples",
         .label = "Samples",
         .kind = integer,
         .initial = "1024",
         .allowed = {8, 1 << 20},
         .slider = {256, 16384},
         .help = "Columns of echoes."},
        {.name = "squint",
         .label = "Squint",
         .dimension = Dimension::frequency,
         .initial = "0Hz",
         .allowed = {-1e7, 1e7},
         .slider = {-1e4, 1e4},
         .help = "The true Doppler centroid."},
        {.name = "grid",
         .label = "Targets",
         .kind = square,
         .initial = "9",
         .allowed = {1, 1024},
         .slider = {1, 49},
         .help = "Equal point targets, out to the corners of what is recorded whole."},
        {.name = "noise",
         .label = "Noise",
         .initial = "0",
         .allowed = {0, 1e6},
         .slider = {0, 50},
         .help = "The standard deviation of each part of a sample. One target's echo has the amplitude 1."},
    };
}

} // namespace

const EngineDescription& focus_description() {
    static const EngineDescription focus{.name = "sar",
                                         .title = "SAR",
                                         .command = "focus",
                                         .summary = "Focus raw SAR echoes, and measure the point targets",
                                         .parameters =
                                             in_groups({{"Radar", radar_parameters()},
                                                        {"Focusing", focusing_parameters()},
                                                        {"Targets", target_parameters()},
                                                        {"Array file", array_parameters(), when_read_from_file()},
                                                        {"Scene", scene_parameters(), when_simulated()}}),
                                         .layers = {"image", "raw"},
                                         .outputs = {".npy", ".tif", ".img", ".png", ".csv"}};
    return focus;
}

const EngineDescription& targets_description() {
    static const EngineDescription targets{
        .name = "targets",
        .title = "Point targets",
        .command = "targets",
        .summary = "Measure the point targets of a focused complex image",
        .parameters =
            in_groups({{"Targets", target_parameters()}, {"Array file", array_parameters(), when_read_from_file()}}),
        .layers = {"image"},
        .outputs = focus_description().outputs};
    return targets;
}

} // namespace phasor::sar
