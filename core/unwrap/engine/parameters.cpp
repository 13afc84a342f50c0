#include "core/unwrap/engine/engine.hpp"
#include "core/workbench/array_parameters.hpp"

#include <algorithm>

namespace phasor::unwrap {
namespace {

using enum Parameter::Kind;
using Parameters = std::vector<Parameter>;

Parameters method_parameters() {
    const Condition guided{"method", {"quality", "flood"}};
    Parameter window = count_parameter("quality-window", "Window", "3", {3, 21}, {3, 15},
                                       "Pixels along the side of the square that quality is measured over.",
                                       {guided, {"quality", {"variance", "correlation", "gradient"}}});
    window.kind = odd;
    return {
        choice_parameter("method", "Method", {"flow", "quality", "flood"},
                         "flow is the most accurate in noise. quality is faster, and better at true discontinuities. "
                         "flood is its serial ancestor."),
        choice_parameter("quality", "Quality", {"variance", "correlation", "gradient", "coherence"},
                         "Phase-derivative variance, pseudo-correlation, maximum gradient, or the coherence given.",
                         {guided}),
        window,
        count_parameter("levels", "Levels", "1000", {2, 65535}, {2, 10000}, "That quality is rounded to.", {guided}),
        {.name = "goldstein",
         .label = "Goldstein",
         .initial = "0",
         .allowed = {0, 1.5},
         .slider = {0, 1},
         .help = "The filter's exponent; 0 is none. It only guides: the result still rewraps to the input."},
        {.name = "least-coherence",
         .label = "Threshold",
         .initial = "0",
         .allowed = {0, 1},
         .slider = {0, 1},
         .help = "Pixels of lower coherence are left out."},
    };
}

Parameters result_parameters() {
    Parameter height =
        measured_parameter("ambiguity-height", "Per cycle", Dimension::length, {-1e6, 1e6}, "The height of one cycle.");
    Parameter wavelength = measured_parameter("wavelength", "Wavelength", Dimension::length, {1e-9, 1e3},
                                              "One cycle is half of it, away from the sensor.");
    height.applies_when = {{"convert", {"height"}}};
    height.offered = "100m";
    wavelength.applies_when = {{"convert", {"displacement"}}};
    wavelength.offered = "0.0555m";
    return {
        {.name = "reference",
         .label = "Reference",
         .kind = pixel,
         .initial = "auto",
         .allowed = {0, 1 << 22},
         .help = "The pixel that keeps its wrapped value, and has no height or displacement. auto is each component's "
                 "first."},
        choice_parameter("convert", "Convert to", {"none", "height", "displacement"},
                         "Adds a layer in metres, which is then the main one."),
        height,
        wavelength,
        backend_parameter(),
        memory_limit_parameter(),
    };
}

Parameters file_parameters() {
    const Condition from_file = when_read_from_file();
    return {
        {.name = "coherence",
         .label = "Coherence",
         .kind = choice_or_file,
         .initial = "auto",
         .choices = {"auto", "none"},
         .help = "From 0 to 1, or bytes up to 255. auto is the simulator's or the link's, and none for a file."},
        {.name = "mask",
         .label = "Mask",
         .kind = choice_or_file,
         .initial = "none",
         .choices = {"none"},
         .help = "Pixels where it is zero or NaN are left out."},
        {.name = "truth",
         .label = "Truth",
         .kind = choice_or_file,
         .initial = "auto",
         .choices = {"auto"},
         .help = "An unwrapped phase to count cycle errors against. auto is the simulator's."},
        choice_parameter(
            "phase-unit", "Phase unit", {"auto", "radians", "degrees", "cycles", "bytes"},
            "Of a real-valued input. bytes are 256 to a cycle. auto takes the file's unit, or bytes for a file "
            "of bytes, or else radians.",
            {from_file}),
        {.name = "no-data",
         .label = "No data",
         .initial = std::string(unset),
         .offered = "0",
         .allowed = {-3.5e38, 3.5e38},
         .slider = {-10000, 0},
         .applies_when = {from_file},
         .help = "A real-valued input's mark for missing pixels, where the file does not state it."},
    };
}

ParameterGroup file_layout_parameters() {
    ParameterGroup group = array_parameters();
    for (const auto& [name, label] :
         {std::pair{"coherence", "Coh. variable"}, {"mask", "Mask variable"}, {"truth", "Truth variable"}}) {
        group.parameters.push_back(
            {.name = std::string(name) + "-variable",
             .label = label,
             .kind = text,
             .initial = "auto",
             .help = std::string("Where the ") + name + " is one of several in a MAT, netCDF or HDF5 file."});
    }
    for (const auto& [name, label] : {std::pair{"coherence", "Coh. band"}, {"truth", "Truth band"}}) {
        group.parameters.push_back(count_parameter(std::string(name) + "-band", label, "auto", {1, 65535}, {1, 8},
                                                   std::string("Where the ") + name +
                                                       " is one of several bands. A mask is always the first."));
    }
    const std::vector<std::string> types = std::ranges::find(group.parameters, "raw-type", &Parameter::name)->choices;
    for (const auto& [name, label] : {std::pair{"coherence", "Coh. raw type"}, {"truth", "Truth raw type"}}) {
        group.parameters.push_back(choice_parameter(
            std::string(name) + "-raw-type", label, types,
            std::string("Where the ") + name + " has no header. auto takes uint8, float32 or alt-line, by its size."));
    }
    return group;
}

Parameters simulation_parameters() {
    const auto coherence = [](std::string name, std::string label, std::string initial, std::string help) {
        return Parameter{.name = std::move(name),
                         .label = std::move(label),
                         .initial = std::move(initial),
                         .allowed = {0, 1},
                         .slider = {0, 1},
                         .help = std::move(help)};
    };
    return {
        choice_parameter("scene", "Scene", {"terrain", "volcano", "fault", "sonar"},
                         "Fractal hills, a swelling magma chamber, a fault that breaks the surface, or a sea floor "
                         "that fades with range."),
        {.name = "slope",
         .label = "Slope",
         .initial = "0.35",
         .allowed = {0, 10},
         .slider = {0, 1.5},
         .help = "In radians per pixel: the RMS for terrain. It scales the other scenes alike."},
        coherence("best-coherence", "Coherence", "0.92", "Of most of the scene."),
        coherence("worst-coherence", "At worst", "0.45", "In its poor patches."),
        count_parameter("rows", "Rows", "512", {8, 1 << 20}, {64, 4096}, "For sonar, these are range."),
        count_parameter("columns", "Columns", "768", {8, 1 << 20}, {64, 8800}, "Pixels in a row."),
        count_parameter("seed", "Seed", "1", {0, 1e9}, {1, 40}, "Another gives other hills and other noise."),
    };
}

} // namespace

const EngineDescription& description() {
    static const EngineDescription engine{
        .name = "unwrap",
        .title = "Unwrap",
        .command = "unwrap",
        .summary = "Unwrap an interferogram's phase",
        .parameters = in_groups({{"Method", method_parameters()},
                                 {"Looks",
                                  {{.name = "looks",
                                    .label = "Looks",
                                    .initial = "auto",
                                    .allowed = {1, 1000},
                                    .slider = {1, 21},
                                    .help = "Independent looks in each pixel, which turn coherence into phase noise. "
                                            "The simulator averages so many. auto is 4, or those of a link."}}},
                                 {"Simulation", simulation_parameters(), when_simulated()},
                                 {"Files", file_parameters()},
                                 {"Result", result_parameters()},
                                 file_layout_parameters()}),
        .inspection_hint = "Click for a row's profile, or Shift-drag any line",
        .layers = {"unwrapped", "height", "displacement", "wrapped", "filtered", "coherence", "quality", "residues",
                   "components", "order", "errors"},
        .outputs = {".npy", ".tif", ".img", ".png", ".pdf"},
        .suggested_sweep = {"Sweep the quality window",
                            {{"quality-window", "3:13:6"}, {"quality", "variance, correlation, gradient"}},
                            {{"method", "quality"}},
                            "right_cycle_share"},
        .sources = 1};
    return engine;
}

} // namespace phasor::unwrap
