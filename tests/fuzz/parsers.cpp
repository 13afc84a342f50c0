#include "tests/fuzz/parsers.hpp"

#include "app/runs/sweep_axis.hpp"
#include "core/formats/gdal/netcdf_length.hpp"
#include "core/formats/gdal/tiff_orientation.hpp"
#include "core/radio/io/visibility_file.hpp"
#include "core/radio/simulator/simulation_files.hpp"
#include "core/workbench/lesson_file.hpp"
#include "core/workbench/recipe_file.hpp"
#include "tests/support/array_builder.hpp"
#include "tests/support/files.hpp"
#include "tests/support/uvfits_builder.hpp"

#include <fmt/format.h>

namespace phasor::test {
namespace {

enum Parser : std::uint8_t {
    recipe,
    lesson,
    layout,
    sky,
    npy_array,
    headerless,
    netcdf_header,
    tiff_header,
    uvfits,
    sky_picture,
    value,
    sweep,
    edits,
    parser_count
};

std::string as_file(const char* name, std::string_view bytes) {
    static const ScratchFolder folder;
    return folder.write(name, std::string(bytes));
}

/// One parameter of each kind, and of each dimension.
const EngineDescription& every_kind() {
    static const EngineDescription engine = [] {
        EngineDescription made;
        const auto add = [&](Parameter::Kind kind, Dimension dimension) {
            made.parameters.push_back({.name = std::to_string(made.parameters.size()),
                                       .kind = kind,
                                       .dimension = dimension,
                                       .initial = "auto",
                                       .allowed = {-1e6, 1e9}});
        };
        for (int kind = 0; kind <= static_cast<int>(Parameter::Kind::choice_or_file); ++kind) {
            add(static_cast<Parameter::Kind>(kind), Dimension::none);
        }
        for (int dimension = 1; dimension <= static_cast<int>(Dimension::sweep); ++dimension) {
            add(Parameter::Kind::quantity, static_cast<Dimension>(dimension));
        }
        return made;
    }();
    return engine;
}

template <class Read>
void for_every_kind(Read read) {
    for (const Parameter& parameter : every_kind().parameters) {
        try {
            read(parameter);
        } catch (const UsageError&) { // NOLINT(bugprone-empty-catch): the next kind may take it
        }
    }
}

void require_round_trip(const Recipe& read) {
    if (const std::string text = recipe_text(read); text != recipe_text(parse_recipe(text, "again"))) {
        throw std::logic_error("a recipe does not read back as it was written");
    }
}

void parse(Parser parser, std::string_view text) {
    Progress progress;
    switch (parser) {
    case recipe: require_round_trip(parse_recipe(text, "recipe")); break;
    case lesson: parse_lesson(text, "lesson"); break;
    case layout: read_layout(as_file("layout.txt", text)); break;
    case sky: read_sky_model(as_file("sky.txt", text), {0.5, -0.5}); break;
    case npy_array: read_array(as_file("array.npy", text), {}, {text.size() % 2 == 1, 3}, progress); break;
    case headerless:
        read_array(as_file("array.raw", text), {.raw_type = "complex64", .width = 2, .header_bytes = 3}, {}, progress);
        break;
    case netcdf_header: classic_netcdf_length(as_file("array.nc", text)); break;
    case tiff_header: tiff_orientation(as_file("array.tif", text)); break;
    case uvfits: read_visibilities(as_file("data.uvfits", text), {}, progress); break;
    case sky_picture: read_sky_picture(as_file("sky.fits", text), progress); break;
    case value:
        for_every_kind([&](const Parameter& parameter) { std::ignore = parameter.format(parameter.parse(text)); });
        break;
    case sweep:
        for_every_kind([&](const Parameter& parameter) { parse_sweep_axis(every_kind(), parameter.name, text); });
        break;
    default: radio::edited(radio::ArrayLayout{.stations = {{0, 0, 0}, {1, 2, 3}, {9, 9, 0}}}, text);
    }
}

std::string fits_image() {
    std::string header;
    for (const char* card :
         {"SIMPLE  = T", "BITPIX  = 8", "NAXIS   = 2", "NAXIS1  = 3", "NAXIS2  = 2", "CTYPE1  = 'RA---SIN'",
          "CDELT1  = 0.01", "CDELT2  = -0.01", "BUNIT   = 'mJy/beam'", "BMAJ    = 0.03", "BMIN    = 0.02", "END"}) {
        header += fmt::format("{:80}", card);
    }
    return fmt::format("{:2880}{:2880}", header, "abcdef");
}

std::string uvfits_with_tables() {
    UvfitsBuilder file{.parameters = {"UU", "VV", "WW", "BASELINE", "DATE", "SOURCE", "FREQSEL"},
                       .groups = {{1e-6F, 2e-6F, 0, 258, 2451545, 1, 1, 1, 0, 1, 3, 0, 1, 1, 0, 1, 3, 0, 1}},
                       .tables = {{"AIPS FQ", {{"FRQSEL", {{1}}}, {"IF FREQ", {{0, 1e6}}}, {"CH WIDTH", {{1e5, 1e5}}}}},
                                  {"AIPS SU",
                                   {{"ID. NO.", {{1}}},
                                    {"RAEPO", {{30}}},
                                    {"DECEPO", {{-40}}},
                                    {"EPOCH", {{2000}}},
                                    {"FREQOFF", {{0, 0}}}}}},
                       .source_names = {"one"}};
    file.axes.push_back({"IF", 2, 1});
    return file.bytes();
}

} // namespace

void feed_parser(std::string_view bytes) {
    try {
        if (!bytes.empty()) {
            parse(static_cast<Parser>(static_cast<std::uint8_t>(bytes.front()) % parser_count), bytes.substr(1));
        }
    } catch (const Error&) { // NOLINT(bugprone-empty-catch): a refusal is a right answer
    }
}

std::vector<std::string> parser_seeds() {
    const std::vector<std::pair<Parser, std::string>> seeds{
        {recipe, "format = 1\nengine = 'cfar'\n[parameters]\nguard = [1, 2]\npfa = 1e-9\n[[source]]\nengine = "
                 "'sar'\ninput = 'a.npy'\nlayer = 'image'\n"},
        {lesson,
         "title = 'T'\nrecipe = 'preset:demo'\n[[step]]\ntext = 'Look'\nset = { size = 64 }\ncontrols = ['size']\n"},
        {layout, "# stations\r\nname;East (km);North [m];up\r\n\"a\";1,5;2;3\r\nb;4;5;6 # far\r\n"},
        {layout, "5109224.5 2006790.3 -3239100.6\n5109237.6\t2006805.7 -3239070.0\n"},
        {sky, "RA [deg],Dec,flux_mJy,major,minor,pa,alpha\n01:55:00,-28d30m00s,2,30,10,45,-0.7\n29,-29,1\n"},
        {npy_array, npy("<i2", "2, 3, 2", false, std::string(24, 'a'))},
        {npy_array, npy("|u1", "2, 3, 2", true, std::string(12, 'a'))},
        {headerless, std::string(35, 'a')},
        {netcdf_header, netcdf({{"y", 1}, {"x", 2}}, {{"z", {0, 1}, {1, 2}, {{"_FillValue", {0}}}}})},
        {tiff_header, tiff({{.rows = 1, .columns = 1, .data = "abcd", .tags = {{274, 3}}}})},
        {uvfits, UvfitsBuilder{.groups = {{1e-6F, 0, 0, 258, 1, 0, 1, 1, 0, 1}}}.bytes()},
        {uvfits, uvfits_with_tables()},
        {sky_picture, fits_image()},
        {value, "−26°42′11.9″"},
        {value, "(4, 9)"},
        {value, "1.4e-3 GHz"},
        {sweep, "1:400:7"},
        {sweep, "1,2; 3,4"},
        {edits, "move 1 120 -40; add 500 0; remove 2"}};
    std::vector<std::string> marked;
    marked.reserve(seeds.size());
    for (const auto& [parser, text] : seeds) {
        marked.push_back(static_cast<char>(parser) + text);
    }
    return marked;
}

} // namespace phasor::test
