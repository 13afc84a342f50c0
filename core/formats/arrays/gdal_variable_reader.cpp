// netCDF and HDF5, by the CF conventions. They go through GDAL's arrays, since its bands turn them upside down.

#include "core/base/text.hpp"
#include "core/formats/arrays/array_readers.hpp"
#include "core/formats/arrays/iq_pairs.hpp"
#include "core/formats/arrays/stored_values.hpp"
#include "core/formats/arrays/variable_choice.hpp"
#include "core/formats/files.hpp"
#include "core/formats/gdal/gdal_sources.hpp"
#include "core/formats/gdal/gdal_variable.hpp"
#include "core/formats/gdal/hdf5_sources.hpp"
#include "core/formats/gdal/mintpy_frame.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace phasor {
namespace {

namespace fs = std::filesystem;
using gdal::Variable;

/// Links can make a ring of groups.
constexpr int deepest_group = 16;

void add_variables(GDALGroupH group, const std::string& prefix, int depth, std::vector<Variable>& variables) {
    const std::array<const char*, 2> options{"USE_DEFAULT_FILL_AS_NODATA=YES", nullptr};
    for (const std::string& name : gdal::taken_texts(CALL_GDAL(GDALGroupGetMDArrayNames, group, nullptr))) {
        if (GDALMDArrayH array = CALL_GDAL(GDALGroupOpenMDArray, group, name.c_str(), options.data())) {
            if (Variable variable(array, prefix + name); variable.is_numeric()) {
                variables.push_back(std::move(variable));
            }
        }
    }
    for (const std::string& name : gdal::taken_texts(CALL_GDAL(GDALGroupGetGroupNames, group, nullptr))) {
        GDALGroupH opened =
            depth < deepest_group ? CALL_GDAL(GDALGroupOpenGroup, group, name.c_str(), nullptr) : nullptr;
        if (const auto inner = OWNED_BY_GDAL(opened, GDALGroupRelease)) {
            add_variables(opened, prefix + name + "/", depth + 1, variables);
        }
    }
}

bool gives_coordinates(const Variable& variable, const Variable& to) {
    const std::string names = fmt::format(" {} {} ", to.text("coordinates"), to.text("bounds"));
    return names.find(fmt::format(" {} ", fs::path(variable.name()).filename().string())) != std::string::npos;
}

const Variable& chosen(const std::vector<Variable>& variables, const ArraySelection& selection, ArrayNeeds needs) {
    std::vector<StoredVariable> described;
    for (const Variable& variable : variables) {
        const bool is_coordinates =
            !selection.variable && variable.lengths().size() >= 2 &&
            std::ranges::any_of(variables, [&](const Variable& other) { return gives_coordinates(variable, other); });
        described.push_back({variable.name(), variable.lengths(), variable.is_complex(), is_coordinates});
    }
    return variables[choose_variable(described, selection, needs)];
}

/// Without axes of one element, and along the first axis only the band that is asked for.
Variable image_of(Variable variable, const ArraySelection& selection, ArrayNeeds needs) {
    for (std::size_t axis = variable.lengths().size(); axis-- > 0;) {
        if (variable.lengths()[axis] == 1 && variable.lengths().size() > 2) {
            variable = variable.slice(axis, 0);
        }
    }
    const std::vector<double>& lengths = variable.lengths();
    const std::size_t axes = lengths.size() - (!variable.is_complex() && ends_in_pairs(lengths, needs) ? 1 : 0);
    const double bands = axes > 2 ? lengths.front() : 1;
    if (selection.band.value_or(1) > bands) {
        throw Error(fmt::format("its last band is {}", bands));
    }
    if (axes == 3 && !selection.band && needs.most_axes < 3) {
        throw Error(fmt::format("it has {} bands; choose one with {}band", bands, selection.prefix));
    }
    return axes > 2 && selection.band ? variable.slice(0, *selection.band - 1) : variable;
}

Encoding encoding_of(const Variable& variable) {
    const auto number = [&](const char* name, double otherwise) {
        const std::vector<double> numbers = variable.numbers(name);
        return numbers.empty() ? otherwise : numbers.front();
    };
    Encoding encoding{.blanks = variable.numbers("missing_value"),
                      .valid = {number("valid_min", -HUGE_VAL), number("valid_max", HUGE_VAL)},
                      .is_single = variable.part_type() == GDT_Float32,
                      .is_short = variable.bits() <= 16,
                      .scale = number("scale_factor", 1),
                      .offset = number("add_offset", 0)};
    encoding.blanks.push_back(number("_FillValue", variable.default_fill()));
    if (const std::vector<double> range = variable.numbers("valid_range"); range.size() == 2) {
        encoding.valid = {range[0], range[1]};
    }
    if (lower_case(variable.text("_Unsigned")) == "true") {
        // GDAL turns the values of a netCDF file, but not its attributes.
        if (CALL_GDAL(GDALDataTypeIsSigned, variable.part_type()) != 0) {
            throw Error("its attribute _Unsigned is applied only to whole numbers, in a file whose name ends in .nc");
        }
        encoding.whole_numbers = Range{0, std::exp2(variable.bits()) - 1};
    }
    return encoding;
}

/// Of the variable that `grid_mapping` names. GDAL looks for it in netCDF, but not in HDF5.
std::string stated_system(const std::vector<Variable>& variables, const Variable& of) {
    const fs::path name = (fs::path(of.name()).parent_path() / of.text("grid_mapping")).relative_path();
    const auto mapping = std::ranges::find(variables, name.string(), &Variable::name);
    if (mapping == variables.end()) {
        return "";
    }
    const std::string text = mapping->text("crs_wkt");
    return text.empty() ? mapping->text("spatial_ref") : text;
}

void note_what_is_left(const fs::path& path, const Variable& variable, HostArray& array) {
    if (const fs::path side_file = path.string() + ".aux.xml"; fs::exists(side_file)) {
        const std::string text = read_text_file(side_file);
        const std::array tags{"<NoDataValue", "<Scale", "<Offset", "<SRS", "<GeoTransform", "<GCPList"};
        if (std::ranges::any_of(tags, [&](const char* tag) { return text.find(tag) != std::string::npos; })) {
            array.notes.push_back(fmt::format("{} is not applied: only the variable's own attributes count",
                                              side_file.filename().string()));
        }
    }
    if (const std::string others = variable.text("ancillary_variables"); !others.empty()) {
        array.notes.push_back(fmt::format("its ancillary variables are not applied: {}", others));
    }
    if (const std::string places = variable.text("coordinates");
        !array.frame.map && places.find(' ') != std::string::npos) {
        array.notes.push_back(fmt::format("its coordinates are not carried to outputs: {}", places));
    }
}

} // namespace

bool holds_variables(const fs::path& path) {
    gdal::start(gdal::Access::reading);
    GDALDriverH driver = CALL_GDAL(GDALIdentifyDriver, fs::absolute(path).c_str(), nullptr);
    const std::string name = driver != nullptr ? CALL_GDAL(GDALGetDriverShortName, driver) : "";
    return name == "netCDF" || name == "HDF5";
}

HostArray read_variable(const fs::path& path, const ArraySelection& selection, ArrayNeeds needs, Progress& progress) {
    gdal::check_files(path);
    const gdal::Dataset file = gdal::open(fs::absolute(path), GDAL_OF_MULTIDIM_RASTER);
    GDALGroupH opened = file ? CALL_GDAL(GDALDatasetGetRootGroup, file.get()) : nullptr;
    const auto root = OWNED_BY_GDAL(opened, GDALGroupRelease);
    if (!root) {
        throw Error("it starts as netCDF or HDF5 does, but is truncated or damaged");
    }
    std::vector<Variable> variables;
    add_variables(opened, "", 0, variables);
    Variable whole = chosen(variables, selection, needs);
    const gdal::Hdf5Storage storage = gdal::checked_hdf5_storage(path, whole.name());
    whole.set_blocks(storage.chunk);
    const Variable image = image_of(whole, selection, needs);

    std::vector<double> lengths = image.lengths();
    const bool in_pairs = !image.is_complex() && ends_in_pairs(lengths, needs);
    if (in_pairs) {
        lengths.pop_back();
    }
    HostArray array(lengths, image.is_complex() || in_pairs);
    Encoding encoding = encoding_of(whole);
    const bool is_signed_byte = storage.has_signed_bytes && !encoding.whole_numbers;
    if (is_signed_byte) {
        encoding.whole_numbers = Range{-128, 127};
    }
    const auto read = [&](std::size_t first, std::size_t count, bool as_floats, void* numbers) {
        image.read(first, count, as_floats, numbers);
    };
    decode({encoding, static_cast<std::size_t>(lengths.front()), image.block(), array.is_complex, read}, array,
           Destination::whole, progress);
    if (in_pairs) {
        const bool is_unsigned = CALL_GDAL(GDALDataTypeIsSigned, whole.part_type()) == 0 && !is_signed_byte;
        settle_last_axis(array, is_unsigned && !encoding.is_scaled(), needs);
    }
    array.unit = whole.text("units");
    array.is_from_bytes = whole.bits() == 8 && !encoding.is_scaled();
    if (lengths.size() == 2) {
        array.frame = gdal::frame_of(image, stated_system(variables, whole), array.notes);
        if (!array.frame.map) {
            array.frame = gdal::mintpy_frame(opened, array.shape, array.notes);
        }
    }
    note_what_is_left(path, whole, array);
    return array;
}

} // namespace phasor
