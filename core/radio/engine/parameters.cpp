#include "core/radio/engine/parameters.hpp"

#include "core/radio/simulator/array_layout.hpp"
#include "core/radio/simulator/sky_model.hpp"

namespace phasor::radio {
namespace {

using enum Parameter::Kind;
using Parameters = std::vector<Parameter>;

Parameters image_parameters() {
    return {
        {.name = "size",
         .label = "Size",
         .kind = pair,
         .initial = "auto",
         .allowed = {8, 32768},
         .slider = {64, 8192},
         .help = "Pixels along each side. auto covers the field that the shortest baseline can see, in 256 to 2048 "
                 "pixels."},
        {.name = "cell",
         .label = "Cell",
         .dimension = Dimension::angle,
         .initial = "auto",
         .allowed = {1e-8 * arcsecond, 15 * degree},
         .slider = {0.125, 8},
         .relative_slider = true,
         .help = "The width of a pixel. auto puts three pixels across the finest fringe. Baselines that are too long "
                 "for the cell are left out, and counted."},
        {.name = "weighting",
         .label = "Weighting",
         .kind = choice,
         .initial = "natural",
         .choices = {"natural", "uniform", "briggs"},
         .help = "natural gives the least noise, uniform the sharpest beam, and briggs lies between them."},
        {.name = "robust",
         .label = "Robust",
         .initial = "0",
         .allowed = {-5, 5},
         .slider = {-2, 2},
         .applies_when = {{"weighting", {"briggs"}}},
         .help = "Briggs's R: -2 is nearly uniform, and 2 nearly natural."},
    };
}

Parameters centre_parameters() {
    const auto shift = [](std::string name, std::string label, const std::string& way) {
        return Parameter{.name = std::move(name),
                         .label = std::move(label),
                         .dimension = Dimension::angle,
                         .initial = "0deg",
                         .allowed = {-57 * degree, 57 * degree},
                         .slider = {-15 * degree, 15 * degree},
                         .help = "Moves the image " + way +
                                 " along the tangent plane, which stays that of the phase centre."};
    };
    return {{.name = "centre-ra",
             .label = "RA",
             .dimension = Dimension::angle,
             .initial = "auto",
             .allowed = {0, 360 * degree},
             .slider = {0, 360 * degree},
             .help = "Of the image's centre. auto is the phase centre's."},
            {.name = "centre-dec",
             .label = "Declination",
             .dimension = Dimension::angle,
             .initial = "auto",
             .allowed = {-90 * degree, 90 * degree},
             .slider = {-90 * degree, 90 * degree},
             .help = "Of the image's centre. auto is the phase centre's."},
            shift("shift-east", "East", "east"),
            shift("shift-north", "North", "north")};
}

Parameters selection_parameters() {
    const auto time = [](std::string name, std::string label) {
        return Parameter{.name = std::move(name),
                         .label = std::move(label),
                         .dimension = Dimension::time,
                         .initial = "auto",
                         .allowed = {0, 3.6e9},
                         .slider = {1, 43200},
                         .help = "From the first sample, and included."};
    };
    const auto length = [](std::string name, std::string label) {
        return Parameter{.name = std::move(name),
                         .label = std::move(label),
                         .initial = "auto",
                         .allowed = {0, 1e13},
                         .slider = {1, 1e6},
                         .help = "Of the projected baseline, in wavelengths."};
    };
    const std::string counted = "Counted from 0 through all spectral windows, and included.";
    return {count_parameter("first-channel", "First channel", "auto", {0, 1e7}, {0, 127}, counted),
            count_parameter("last-channel", "Last channel", "auto", {0, 1e7}, {0, 127}, counted),
            count_parameter("output-channels", "Cube planes", "1", {1, 9999}, {1, 32},
                            "With more than one, a cube of equal groups of the frequencies is the main layer."),
            time("start-time", "Start"),
            time("end-time", "End"),
            length("uv-min", "Shortest"),
            length("uv-max", "Longest"),
            {.name = "taper",
             .label = "Taper",
             .dimension = Dimension::angle,
             .initial = std::string(unset),
             .offered = "5arcmin",
             .allowed = {0, 180 * degree},
             .slider = {0.2, 5},
             .relative_slider = true,
             .help = "Multiplies the weights by the transform of a Gaussian with this full width on the sky."}};
}

Parameters clean_parameters() {
    Parameter threshold = number_parameter("threshold", "Threshold", "0Jy", {0, 1e9}, {1e-6, 10},
                                           "It stops when the residual's peak is below this, if that comes first.");
    threshold.dimension = Dimension::flux;
    return {number_parameter("auto-threshold", "Depth", "1", {0, 100}, {0.3, 10},
                             "It stops when the residual's peak within the mask is below so many times its noise."),
            number_parameter(
                "auto-mask", "Mask at", "5", {0, 100}, {0, 10},
                "Only pixels above so many times the noise, and their neighbours, enter the model. 0 allows all."),
            threshold,
            number_parameter("gain", "Gain", "0.1", {0.001, 1}, {0.02, 0.5},
                             "The share of the peak that one iteration takes."),
            number_parameter("major-gain", "Major gain", "0.8", {0.01, 1}, {0.2, 0.95},
                             "The share by which the peak falls before the model is subtracted from the samples."),
            count_parameter("iterations", "Iterations", "200000", {0, 1e9}, {1, 1e6}, "The most, in all minor cycles."),
            count_parameter("major-cycles", "Major cycles", "30", {0, 1000}, {0, 50}, "The most.")};
}

Parameters analysis_parameters() {
    return {choice_parameter("deconvolve", "Deconvolve", {"none", "clean"},
                             "With clean, the restored image is the main layer."),
            choice_parameter("find-sources", "Find sources", {"auto", "yes", "no"},
                             "auto finds them after CLEAN only, since a dirty image's side lobes look like sources."),
            {.name = "source-threshold",
             .label = "Found from",
             .initial = "5",
             .allowed = {2, 1e4},
             .slider = {3, 20},
             .applies_when = {{"find-sources", {"auto", "yes"}}},
             .help = "A source's least peak, in units of the local noise."}};
}

Parameters method_parameters() {
    return {
        {.name = "method",
         .label = "Method",
         .kind = choice,
         .initial = "auto",
         .choices = {"auto", "w-facets", "w-projection", "uv-faceting", "w-stacking", "fft", "direct"},
         .help = "auto takes the cheapest plan that meets the accuracy. w-projection is w-facets with one facet, "
                 "uv-faceting has no planes, and fft has neither. direct is the defining sum."},
        {.name = "facets",
         .label = "Facets",
         .kind = square,
         .initial = "auto",
         .allowed = {1, 4096},
         .slider = {1, 256},
         .applies_when = {{"method", {"w-facets", "uv-faceting", "w-stacking"}}},
         .help = "Nfacets. auto is 16, or for w-stacking the cheapest count."},
        {.name = "w-planes",
         .label = "w-planes",
         .kind = integer,
         .initial = "auto",
         .allowed = {0, 65536},
         .slider = {1, 512},
         .applies_when = {{"method", {"w-facets", "w-projection", "w-stacking"}}},
         .help = "Nwplanes, per facet; 0 ignores the w-term. auto is wmax T / (2 sqrt(Nfacets)) for an image T radians "
                 "wide, or more if the accuracy needs more. For w-stacking it is the cheapest count that is accurate."},
        {.name = "kernels",
         .label = "Kernels",
         .kind = choice,
         .initial = "accurate",
         .choices = {"accurate", "classic"},
         .applies_when = {{"method", {"w-facets", "w-projection"}}},
         .help = "accurate makes w-kernels for each facet and interpolates between planes. classic shares one set "
                 "among all facets, and takes the plane below each sample."},
        {.name = "accuracy",
         .label = "Accuracy",
         .initial = "1e-4",
         .allowed = {1e-11, 0.1},
         .slider = {1e-8, 0.1},
         .applies_when = {{"method", {"auto", "w-facets", "w-projection", "uv-faceting", "w-stacking", "fft"}}},
         .help = "The relative L2 error allowed. It sizes kernels and grids; too few facets or planes add to it."},
        {.name = "precision",
         .label = "Precision",
         .kind = choice,
         .initial = "auto",
         .choices = {"auto", "single", "double"},
         .help = "Of the grids and the image. auto is single unless the accuracy needs double."},
        backend_parameter(),
        memory_limit_parameter(),
        {.name = "check-pixels",
         .label = "Check pixels",
         .kind = integer,
         .initial = "auto",
         .allowed = {0, 1 << 20},
         .slider = {16, 4096},
         .help = "How many pixels to compare with the direct sum; 0 skips the check. auto takes 32 to 4096, the more "
                 "the smaller the data."},
    };
}

Parameters data_parameters() {
    return {
        {.name = "field",
         .label = "Field",
         .kind = text,
         .initial = "auto",
         .help = "The field or source, by name or number. auto takes the first that has usable samples."},
        {.name = "column",
         .label = "Column",
         .kind = text,
         .initial = "auto",
         .help = "The data column of a Measurement Set. auto takes CORRECTED_DATA if there is one, else DATA."},
        {.name = "weight-column",
         .label = "Weights",
         .kind = text,
         .initial = "auto",
         .help =
             "The weight column of a Measurement Set, such as IMAGING_WEIGHT. auto takes WEIGHT_SPECTRUM or WEIGHT; "
             "for DATA beside CORRECTED_DATA, SIGMA_SPECTRUM or SIGMA."},
        choice_parameter("polarisation", "Polarisation",
                         {"i", "q", "u", "v", "xx", "xy", "yx", "yy", "rr", "rl", "lr", "ll"},
                         "A Stokes parameter, or one correlation. Where no sample has both parallel hands, i takes "
                         "those that there are."),
    };
}

Parameters observation_parameters() {
    constexpr Range pole_to_pole{-90 * degree, 90 * degree};
    return {
        {.name = "layout",
         .label = "Array",
         .kind = choice_or_file,
         .initial = "mwa",
         .choices = generated_layout_names(),
         .help = "A generated array, or a text file of stations: east, north and up, Earth-centred X, Y and Z, or "
                 "longitude, latitude and height."},
        {.name = "array-edits",
         .label = "Edits",
         .kind = text,
         .initial = "auto",
         .help = "Such as 'move 3 120 -40; add 500 0; remove 7', in metres east and north. Stations count from 1, as "
                 "they stand at each edit. auto is none."},
        {.name = "latitude",
         .label = "Latitude",
         .dimension = Dimension::angle,
         .initial = "auto",
         .allowed = pole_to_pole,
         .slider = pole_to_pole,
         .help = "Of the array. A layout file with east, north and up needs it."},
        {.name = "right-ascension",
         .label = "RA",
         .dimension = Dimension::angle,
         .initial = "90deg",
         .allowed = {0, 360 * degree},
         .slider = {0, 360 * degree},
         .help = "Of the phase centre."},
        {.name = "declination",
         .label = "Declination",
         .dimension = Dimension::angle,
         .initial = "auto",
         .allowed = pole_to_pole,
         .slider = pole_to_pole,
         .help = "Of the phase centre. auto passes overhead."},
        {.name = "hour-angle",
         .label = "Hour angle",
         .dimension = Dimension::angle,
         .initial = "0deg",
         .allowed = {-180 * degree, 180 * degree},
         .slider = pole_to_pole,
         .help = "At the middle of the track. Times when the phase centre is below the horizon are dropped."},
        {.name = "duration",
         .label = "Duration",
         .dimension = Dimension::time,
         .initial = "2min",
         .allowed = {0, 86400},
         .slider = {10, 43200},
         .help = "Of the track."},
        {.name = "times",
         .label = "Time steps",
         .kind = integer,
         .initial = "4",
         .allowed = {1, 100000},
         .slider = {1, 256},
         .help = "Samples along the track."},
        {.name = "frequency",
         .label = "Frequency",
         .dimension = Dimension::frequency,
         .initial = "150MHz",
         .allowed = {1e6, 1e13},
         .slider = {5e7, 5e9},
         .help = "At the middle of the band."},
        {.name = "bandwidth",
         .label = "Bandwidth",
         .dimension = Dimension::frequency,
         .initial = "30MHz",
         .allowed = {0, 1e13},
         .slider = {1e6, 1e9},
         .help = "From the first channel to the last."},
        {.name = "channels",
         .label = "Channels",
         .kind = integer,
         .initial = "8",
         .allowed = {1, 65536},
         .slider = {1, 256},
         .help = "Evenly spaced over the band."},
        {.name = "uv-limit",
         .label = "uv limit",
         .initial = "auto",
         .allowed = {1, 1e12},
         .slider = {100, 1e6},
         .help = "Drops baselines whose u or v reaches this many wavelengths in the top channel. auto keeps all."},
    };
}

Parameters sky_parameters() {
    const Condition generated{"sky", generated_sky_names()};
    return {
        {.name = "sky",
         .label = "Sky",
         .kind = choice_or_file,
         .initial = "field",
         .choices = generated_sky_names(),
         .help = "field is random point sources, galaxy adds a radio galaxy and a supernova remnant, and grid is equal "
                 "sources out to the corners. Or a text file of sources, a FITS image or a picture."},
        {.name = "sky-width",
         .label = "Width",
         .dimension = Dimension::angle,
         .initial = "auto",
         .allowed = {1e-6 * arcsecond, 120 * degree},
         .slider = {0.125, 8},
         .relative_slider = true,
         .help = "Of a generated sky, or a picture's longer side. auto is what a FITS image states, or else the width "
                 "of the default image."},
        {.name = "sources",
         .label = "Sources",
         .kind = integer,
         .initial = "25",
         .allowed = {0, 100000},
         .slider = {1, 1000},
         .applies_when = {generated},
         .help = "How many point sources."},
        {.name = "noise",
         .label = "Noise",
         .dimension = Dimension::flux,
         .initial = "0Jy",
         .allowed = {0, 1e6},
         .slider = {0, 50},
         .help = "The standard deviation of each sample's real and imaginary parts."},
        {.name = "seed",
         .label = "Seed",
         .kind = integer,
         .initial = "1",
         .allowed = {0, 1e9},
         .slider = {0, 100},
         .help = "Of the random sky and the noise."},
    };
}

} // namespace

const EngineDescription& description() {
    static const EngineDescription radio{
        .name = "radio",
        .title = "Radio",
        .command = "image",
        .summary = "Make an image from visibilities: UVFITS, a Measurement Set or a simulation",
        .parameters = in_groups({{"Image", image_parameters()},
                                 {"Method", method_parameters()},
                                 {"Analysis", analysis_parameters()},
                                 {"CLEAN", clean_parameters(), Condition{"deconvolve", {"clean"}}},
                                 {input_groups[0], data_parameters(), when_read_from_file()},
                                 {input_groups[1], observation_parameters(), when_simulated()},
                                 {input_groups[2], sky_parameters(), when_simulated()},
                                 {"Selection", selection_parameters()},
                                 {"Centre", centre_parameters()}}),
        .layers = {"dirty", "psf", "restored", "residual", "model", "cube", "rms", "error", "w-kernels"},
        .outputs = {".fits", ".npy", ".png", ".pdf", ".csv", ".reg", ".uvfits"},
        .suggested_sweep = {"Sweep facets against planes",
                            {{"facets", "1, 4, 16, 64"}, {"w-planes", "0, 2, 4, 8, 16, 32"}},
                            {{"method", "w-facets"}},
                            "error"},
        .can_be_shared = true};
    return radio;
}

} // namespace phasor::radio
