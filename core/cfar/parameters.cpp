#include "core/base/window.hpp"
#include "core/cfar/engine.hpp"
#include "core/formats/arrays/array_repairs.hpp"
#include "core/workbench/array_parameters.hpp"

namespace phasor::cfar {
namespace {

using enum Parameter::Kind;
using Parameters = std::vector<Parameter>;

const Condition for_maps{"input-kind", {"map"}};
const Condition for_pulses{"input-kind", {"pulses"}};
const Condition for_raw_samples{"input-kind", {"pulses", "fmcw"}};

Parameters detector_parameters() {
    return {
        choice_parameter("detector", "Detector", {"os", "ca", "go", "so"},
                         "The noise estimate: a ranked reference cell, the mean of all, or the greater or smaller of "
                         "the two halves' means."),
        {.name = "pfa",
         .label = "Pfa",
         .initial = "1e-4",
         .allowed = {1e-15, 0.5},
         .slider = {1e-9, 0.1},
         .help = "The probability that a cell of noise is detected."},
        choice_parameter("along", "Along", {"range", "doppler", "both"},
                         "The window's axis: along a row, down a column, or a box. ROWS,COLUMNS for guard or reference "
                         "makes it a box."),
        {.name = "guard",
         .label = "Guard",
         .kind = pair,
         .initial = "auto",
         .allowed = {0, 1000},
         .slider = {0, 16},
         .help = "Cells left out on each side of the one under test. auto is 2, if the map has room."},
        {.name = "reference",
         .label = "Reference",
         .kind = pair,
         .initial = "auto",
         .allowed = {0, 10000},
         .slider = {1, 48},
         .help =
             "Cells on each side, beyond the guard. auto is 16 along one axis, and 4 in a box, if the map has room."},
        {.name = "rank",
         .label = "Rank",
         .kind = integer,
         .initial = "auto",
         .allowed = {1, 20000},
         .slider = {1, 256},
         .applies_when = {{"detector", {"os"}}},
         .help =
             "Which reference cell is the estimate, from 1 for the smallest. auto is three quarters of the way up."},
        {.name = "spacing",
         .label = "Spacing",
         .kind = pair,
         .initial = "auto",
         .allowed = {1, 100},
         .slider = {1, 8},
         .help = "Between the window's cells. auto steps over the correlation that the chain adds, and is 1 for a "
                 "ready map."},
        choice_parameter("row-edges", "Row edges", {"auto", "wrap", "stop"},
                         "Whether the first and last rows are neighbours. auto wraps only rows that are known to be "
                         "Doppler, so not those of a ready map in a file."),
    };
}

Parameters target_parameters() {
    return {
        choice_parameter("grouping", "Grouping", {"auto", "peaks", "touching"},
                         "One target for each peak, or for each patch of cells. auto is peaks after the chain, and "
                         "touching for a ready map."),
        {.name = "join",
         .label = "Join",
         .kind = integer,
         .initial = "1",
         .allowed = {1, 100},
         .slider = {1, 20},
         .help = "Cells up to this far apart count as neighbours."},
        choice_parameter("cut-shows", "Cut shows", {"chosen", "all"}, "Whose thresholds the window's cut has."),
        {.name = "pd-snr",
         .label = "Pd at",
         .initial = "12",
         .allowed = {-30, 30},
         .slider = {0, 25},
         .help = "The SNR per channel, in dB, at which Pd is reported."},
        {.name = "pd-trials",
         .label = "Pd trials",
         .kind = integer,
         .initial = "auto",
         .allowed = {0, 1e7},
         .slider = {0, 20000},
         .help = "For the Monte Carlo curve of Pd against SNR. 0 leaves it out."},
        choice_parameter("threshold-map", "Thresholds", {"on-demand", "always"},
                         "always makes the whole threshold map part of the timed run."),
        backend_parameter(),
        memory_limit_parameter(),
    };
}

Parameters input_parameters() {
    const Condition from_file = when_read_from_file();
    Parameter swap_iq = swap_iq_parameter();
    swap_iq.applies_when.push_back(for_raw_samples);
    return {
        choice_parameter("input-kind", "Input kind", {"map", "pulses", "fmcw"},
                         "A ready map, a pulse radar's echoes, or an FMCW radar's beat signal."),
        choice_parameter("scale", "Scale", {"auto", "power", "amplitude", "db"},
                         "What a real-valued map holds. auto takes only a complex one, or a file whose unit is dB.",
                         {from_file, for_maps}),
        {.name = "shape",
         .label = "Shape",
         .kind = text,
         .initial = "auto",
         .applies_when = {from_file},
         .help = "Two or three lengths, such as 16,403,14, where the file has another shape. The last runs fastest "
                 "along its rows."},
        choice_parameter("axes", "Axes",
                         {"auto", "pulse,channel,sample", "pulse,sample,channel", "channel,pulse,sample",
                          "channel,sample,pulse", "sample,pulse,channel", "sample,channel,pulse"},
                         "Their order; auto is the first. An array of two has no channel. A map's rows are pulse, and "
                         "its columns sample.",
                         {from_file}),
        swap_iq,
        choice_parameter("balance", "Balance", {"yes", "no"},
                         "yes leaves out dead channels, and scales the others to one noise if they differ.",
                         {from_file}),
    };
}

Parameters map_parameters() {
    return {{.name = "looks",
             .label = "Looks",
             .kind = integer,
             .initial = "1",
             .allowed = {1, 1024},
             .slider = {1, 32},
             .applies_when = {unless_simulated()},
             .help = "Independent channels or looks whose powers each cell already sums."}};
}

Parameters chain_parameters() {
    Parameter range = choice_parameter("range-window", "In range", window_names(), "Lowers the side lobes in range.");
    Parameter doppler =
        choice_parameter("doppler-window", "In Doppler", window_names(), "Lowers the side lobes in Doppler.");
    range.initial = doppler.initial = "hann";
    return {
        range,
        choice_parameter("mti", "MTI", {"auto", "none", "two-pulse", "three-pulse"},
                         "Cancels what stands still. auto is two-pulse for pulses, and none for FMCW."),
        doppler,
        {.name = "side-lobes",
         .label = "Side lobes",
         .initial = "-40",
         .allowed = {-80, -14},
         .slider = {-70, -14},
         .help = "The level, in dB, that Taylor and Kaiser windows are designed for."},
    };
}

Parameters radar_parameters() {
    Parameter length =
        measured_parameter("pulse-length", "Pulse length", Dimension::time, {1e-9, 0.1}, "Of the chirp.");
    length.applies_when = {for_pulses};
    return {
        choice_parameter("compression", "Compression", {"matched", "none"},
                         "none is for pulses that are already compressed.", {for_pulses}),
        measured_parameter("sample-rate", "Sample rate", Dimension::frequency, {1e3, 1e11}, "Of the samples in range."),
        length,
        measured_parameter("chirp-rate", "Chirp rate", Dimension::sweep, {-1e17, 1e17},
                           "Negative for a falling chirp."),
        {.name = "band-centre",
         .label = "Band centre",
         .dimension = Dimension::frequency,
         .initial = "0Hz",
         .allowed = {-1e11, 1e11},
         .slider = {-1e7, 1e7},
         .applies_when = {for_pulses},
         .help = "The frequency in the samples at the middle of the pulse: half the bandwidth for a sweep from zero."},
        measured_parameter("prf", "PRF", Dimension::frequency, {1, 1e7},
                           "Pulses or chirps per second, for the Doppler axis."),
        measured_parameter("carrier", "Carrier", Dimension::frequency, {1e3, 1e12}, "Turns Doppler into speed."),
        {.name = "near-range",
         .label = "Near range",
         .dimension = Dimension::length,
         .initial = "0m",
         .allowed = {0, 1e9},
         .slider = {0, 1e5},
         .help = "Of the first cell: a target whose echo starts at the first sample."},
    };
}

Parameters simulation_parameters() {
    return {
        choice_parameter("arrangement", "Arrangement", {"scattered", "pair"},
                         "pair puts a target beside one that is 12 dB stronger."),
        count_parameter("movers", "Movers", "12", {0, 100000}, {0, 100}, "Targets at random ranges and speeds.",
                        {{"arrangement", {"scattered"}}}),
        count_parameter("separation", "Separation", "8", {1, 10000}, {1, 40}, "Range cells between the pair.",
                        {{"arrangement", {"pair"}}}),
        {.name = "snr",
         .label = "SNR",
         .initial = "20",
         .allowed = {-30, 120},
         .slider = {0, 40},
         .help = "In dB per channel on the map, before the losses of windows and MTI."},
        choice_parameter(
            "clutter", "Clutter", {"none", "ground", "edge", "spiky"},
            "ground stands still; edge fills the far half in all rows; spiky fills all, with a K distribution."),
        {.name = "clutter-level",
         .label = "Level",
         .initial = "20",
         .allowed = {-20, 80},
         .slider = {0, 50},
         .applies_when = {{"clutter", {"ground", "edge", "spiky"}}},
         .help = "The clutter's power over the noise's in one pulse, in dB."},
        count_parameter("pulses", "Pulses", "64", {1, 1 << 20}, {8, 2048}, "Rows of the map."),
        count_parameter("samples", "Samples", "512", {8, 1 << 22}, {64, 16384}, "In each pulse."),
        count_parameter("channels", "Channels", "1", {1, 1024}, {1, 16}, "Each has noise of its own."),
        count_parameter("seed", "Seed", "1", {0, 1e9}, {1, 40}, "Another gives other noise and other targets."),
    };
}

} // namespace

const EngineDescription& description() {
    static const EngineDescription engine{
        .name = "cfar",
        .title = "CFAR",
        .command = "detect",
        .summary = "Detect targets in radar pulses, FMCW chirps or a ready map",
        .parameters = in_groups({{"Detector", detector_parameters()},
                                 {"Input", input_parameters()},
                                 {"Map", map_parameters(), for_maps},
                                 {"Chain", chain_parameters(), for_raw_samples},
                                 {"Simulation", simulation_parameters(), when_simulated()},
                                 {"Target model",
                                  {choice_parameter("fluctuation", "Targets", {"steady", "swerling"},
                                                    "For the Pd curve and the simulator. swerling has an exponential "
                                                    "power, drawn anew for each channel.")}},
                                 {"Radar", radar_parameters(), for_raw_samples},
                                 {"Results", target_parameters()},
                                 array_parameters()}),
        .inspection_hint = "Click for a cut with its threshold",
        .layers = {"mask", "map", "threshold", "raw", "range", "mti"},
        .outputs = {".npy", ".tif", ".img", ".png", ".pdf", ".csv"},
        .suggested_sweep = {"Sweep rank against Pd",
                            {{"rank", "4:32:8"}},
                            {{"detector", "os"}, {"along", "range"}, {"guard", "auto"}, {"reference", "16"}},
                            "pd"},
        .sources = 1};
    return engine;
}

} // namespace phasor::cfar
