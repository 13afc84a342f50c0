#include "core/sar/engine/parameters.hpp"

#include "core/base/window.hpp"
#include "core/formats/arrays/array_repairs.hpp"
#include "core/workbench/array_parameters.hpp"

namespace phasor::sar {
namespace {

using enum Parameter::Kind;
using Parameters = std::vector<Parameter>;

const Condition in_bursts{"mode", {"scansar", "tops"}};

// A radar's own numbers have no default: a file must never silently take another radar's.
Parameters radar_parameters() {
    Parameter steering = measured_parameter(
        "steering-factor", "Steering", Dimension::none, {0.02, 50},
        "The speed of the beam's footprint over the radar's: below 1 for sliding spotlight, above 1 for TOPS.");
    steering.applies_when = {{"mode", {"sliding", "tops"}}};
    return {
        {.name = "mode",
         .label = "Mode",
         .kind = choice,
         .initial = "stripmap",
         .choices = {"stripmap", "sliding", "scansar", "tops"},
         .help = "How the beam was pointed."},
        measured_parameter("carrier", "Carrier", Dimension::frequency, {1e7, 1e12},
                           "The frequency at the middle of the pulse."),
        measured_parameter("sample-rate", "Sample rate", Dimension::frequency, {1e4, 1e11},
                           "Of complex samples in range."),
        measured_parameter("prf", "PRF", Dimension::frequency, {1, 1e6}, "Pulses per second."),
        measured_parameter("pulse-length", "Pulse length", Dimension::time, {1e-8, 0.1}, "Of the chirp."),
        measured_parameter("chirp-rate", "Chirp rate", Dimension::sweep, {-1e17, 1e17},
                           "Negative for a falling chirp."),
        measured_parameter("near-range", "Near range", Dimension::length, {1, 1e8},
                           "c/2 times the first sample's delay from the middle of the pulse."),
        measured_parameter("speed", "Speed", Dimension::speed, {0.1, 1e5}, "The effective speed."),
        steering,
        {.name = "beam-bandwidth",
         .label = "Beam band",
         .dimension = Dimension::frequency,
         .initial = "auto",
         .allowed = {0.1, 1e6},
         .slider = {100, 1e4},
         .help = "The Doppler band that the beam lights, which the azimuth window covers. auto is 80% of the PRF."},
    };
}

Parameters burst_parameters() {
    return {
        {.name = "bursts",
         .label = "Bursts",
         .kind = integer,
         .initial = "1",
         .allowed = {1, 1000},
         .slider = {1, 12},
         .help = "Equal bursts of one swath, one after another in the rows."},
        measured_parameter("burst-period", "Period", Dimension::time, {1e-5, 600},
                           "From the start of one burst to that of the next."),
        {.name = "antenna-length",
         .label = "Antenna",
         .dimension = Dimension::length,
         .initial = std::string(unset),
         .allowed = {1e-3, 100},
         .slider = {0.1, 15},
         .help = "Along the track: the whole antenna for ScanSAR, and one element for TOPS. Its pattern's scalloping "
                 "is corrected."},
    };
}

Parameters focusing_parameters() {
    const std::vector<std::string> windows = window_names();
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
        {.name = "doppler-centroid",
         .label = "Centroid",
         .dimension = Dimension::frequency,
         .initial = "auto",
         .allowed = {-1e7, 1e7},
         .slider = {-1e4, 1e4},
         .help = "At the middle pulse, ambiguity included. auto estimates it from the echoes."},
        {.name = "autofocus",
         .label = "Autofocus",
         .kind = choice,
         .initial = "none",
         .choices = {"none", "speed"},
         .help = "speed searches within 5% of the given speed for the image of least entropy."},
        {.name = "scalloping",
         .label = "Scalloping",
         .kind = choice,
         .initial = "correct",
         .choices = {"correct", "keep"},
         .applies_when = {in_bursts},
         .help = "keep leaves the antenna's pattern in the image."},
        {.name = "padding",
         .label = "Padding",
         .kind = choice,
         .initial = "auto",
         .choices = {"auto", "none"},
         .help = "auto pads so that nothing wraps round the image's edges. none only rounds up to a quick length, and "
                 "wraps."},
        {.name = "memory",
         .label = "Memory",
         .kind = choice,
         .initial = "fast",
         .choices = {"fast", "in-place"},
         .help = "in-place takes little more than the padded array, and loads the echoes again for every run."},
    };
}

Parameters target_parameters() {
    const auto limit = [](std::string name, const std::string& figure, const std::string& usual) {
        return Parameter{.name = std::move(name),
                         .label = figure + " limit",
                         .initial = std::string(unset),
                         .offered = usual,
                         .allowed = {-100, 0},
                         .slider = {-45, -5},
                         .help = "In dB, such as " + usual + ". A target fails if its " + figure +
                                 " is above this in range or azimuth, or cannot be measured."};
    };
    return {
        {.name = "targets",
         .label = "At most",
         .kind = integer,
         .initial = "9",
         .allowed = {0, 1000},
         .slider = {0, 25},
         .help = "The most peaks to measure, among those within 12 dB of the brightest."},
        {.name = "chip",
         .label = "Chip",
         .kind = integer,
         .initial = "auto",
         .allowed = {8, 256},
         .slider = {16, 128},
         .help = "Pixels along each side of the piece that is measured around a peak. auto is 64, and doubles along "
                 "an axis, up to 512, where the side lobes need it."},
        limit("pslr-limit", "PSLR", "-20"),
        limit("islr-limit", "ISLR", "-15"),
    };
}

Parameters image_parameters() {
    return {
        {.name = "looks",
         .label = "Looks",
         .kind = pair,
         .initial = "1",
         .allowed = {1, 256},
         .slider = {1, 16},
         .help =
             "Pixels whose power is averaged, in azimuth and in range. With more than one, that is the main layer."},
        {.name = "compare",
         .label = "Against",
         .kind = choice_or_file,
         .initial = "none",
         .choices = {"none", "previous"},
         .help = "For MSE, PSNR and SSIM: the run before this one, or an image saved from another."},
        backend_parameter(),
        memory_limit_parameter(),
    };
}

ParameterGroup echo_file_parameters() {
    ParameterGroup group = array_parameters();
    group.parameters.push_back(
        choice_parameter("axes", "Axes", {"pulse,sample", "sample,pulse"}, "Their order in the file."));
    group.parameters.push_back(swap_iq_parameter());
    return group;
}

Parameters scene_parameters() {
    return {
        {.name = "scene",
         .label = "Scene",
         .kind = choice_or_file,
         .initial = "points",
         .choices = {"points", "landscape"},
         .help = "A grid of point targets, fields with a river and a town, or any picture as the reflectivity."},
        {.name = "pulses",
         .label = "Pulses",
         .kind = integer,
         .initial = "1024",
         .allowed = {8, 1 << 20},
         .slider = {256, 16384},
         .help = "Rows of echoes, in each burst."},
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
        {.name = "speed-error",
         .label = "Speed error",
         .initial = "0",
         .allowed = {-10, 10},
         .slider = {-4, 4},
         .help = "How far the true speed is above the one given, in per cent."},
        {.name = "grid",
         .label = "Points",
         .kind = square,
         .initial = "9",
         .allowed = {1, 1024},
         .slider = {1, 49},
         .applies_when = {{"scene", {"points"}}},
         .help = "Equal point targets, out to the corners of what is recorded whole."},
        {.name = "hill-cycles",
         .label = "Hill",
         .initial = "0",
         .allowed = {-1000, 1000},
         .slider = {0, 20},
         .help = "For a second pass over a landscape or a picture: the cycles of phase that a hill in the middle takes "
                 "away."},
        {.name = "decorrelation",
         .label = "Decorrelation",
         .initial = "0",
         .allowed = {0, 1},
         .slider = {0, 1},
         .help = "For a second pass: 1 less its coherence with the first."},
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
    static const EngineDescription focus{
        .name = "sar",
        .title = "SAR",
        .command = "focus",
        .summary = "Focus raw SAR echoes, and measure the point targets",
        .parameters = in_groups({{"Focusing", focusing_parameters()},
                                 {"Targets", target_parameters()},
                                 {"Image", image_parameters()},
                                 {"Radar", radar_parameters()},
                                 {"Bursts", burst_parameters(), in_bursts},
                                 echo_file_parameters(),
                                 {"Simulation", scene_parameters(), when_simulated()}}),
        .inspection_hint = "Click near a target to measure it",
        .layers = {"image", "multilook", "raw", "range-compressed", "range-doppler", "migration-corrected"},
        .outputs = {".npy", ".tif", ".img", ".png", ".pdf", ".csv"},
        .suggested_sweep = {"Sweep the window",
                            {{"side-lobes", "-40:-15:6"}, {"window", "taylor, kaiser"}},
                            {},
                            "range_pslr_db",
                            "range_resolution"},
        .outlets = {{"Detect ships and other targets",
                     "image",
                     "cfar",
                     {{"guard", "12,12"}, {"join", "5"}, {"pfa", "1e-9"}, {"row-edges", "stop"}}},
                    {"Interfere with", "image", "interferogram"}}};
    return focus;
}

const EngineDescription& targets_description() {
    static const EngineDescription targets{
        .name = "targets",
        .title = "Point targets",
        .command = "targets",
        .summary = "Measure the point targets of a focused complex image",
        .parameters = in_groups({{"Targets", target_parameters()}, {"Image", image_parameters()}, array_parameters()}),
        .inspection_hint = focus_description().inspection_hint,
        .layers = {"image", "multilook"},
        .outputs = focus_description().outputs,
        .outlets = focus_description().outlets};
    return targets;
}

const EngineDescription& interferogram_description() {
    static const EngineDescription interferogram{
        .name = "interferogram",
        .title = "Interferogram",
        .command = "interfere",
        .summary = "Form the interferogram and coherence of two focused images",
        .parameters = in_groups({{"Pair",
                                  {{.name = "second",
                                    .label = "Second",
                                    .kind = choice_or_file,
                                    .initial = "none",
                                    .choices = {"none"},
                                    .help = "The image that is conjugated. It must lie on the input's grid."}},
                                  when_read_from_file()},
                                 {"Image",
                                  {{.name = "looks",
                                    .label = "Looks",
                                    .kind = pair,
                                    .initial = "4",
                                    .allowed = {1, 256},
                                    .slider = {1, 16},
                                    .help = "Pixels that are averaged, in azimuth and in range."},
                                   backend_parameter(),
                                   memory_limit_parameter()}},
                                 array_parameters()}),
        .layers = {"interferogram", "phase", "coherence", "first", "second"},
        .outputs = {".npy", ".tif", ".img", ".png", ".pdf"},
        .sources = 2,
        .outlets = {{"Unwrap the phase", "phase", "unwrap"}}};
    return interferogram;
}

} // namespace phasor::sar
