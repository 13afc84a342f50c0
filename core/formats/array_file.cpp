#include "core/formats/array_readers.hpp"
#include "core/formats/files.hpp"
#include "core/formats/offline.hpp"
#include "core/formats/resident_array.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

namespace phasor {
namespace {

HostArray read_by_kind(const std::filesystem::path& path, const ArraySelection& selection, ArrayNeeds needs,
                       Progress& progress) {
    if (selection.raw_type) {
        return read_headerless(path, selection, progress);
    }
    if (extension_of(path) == ".npy") {
        return read_npy(path, needs, progress);
    }
    if (extension_of(path) == ".npz" || extension_of(path) == ".csv") {
        throw Error("this format is not read; save the array as NPY or MAT");
    }
    return extension_of(path) == ".mat" ? read_mat(path, selection, needs)
                                        : read_offline([&] { return read_with_gdal(path, selection); });
}

} // namespace

ParameterGroup array_parameters() {
    using enum Parameter::Kind;
    const std::vector<std::string> types = raw_type_names();
    std::vector<std::string> choices = types;
    choices.insert(choices.begin(), std::string(automatic));
    const std::vector<Condition> headerless{{"raw-type", types}};
    std::vector<Parameter> parameters{
        {.name = "variable",
         .label = "Variable",
         .kind = text,
         .initial = "auto",
         .help = "Of a MAT file. auto takes its only complex array, or else its only array."},
        {.name = "band",
         .label = "Band",
         .kind = integer,
         .initial = "auto",
         .allowed = {1, 65535},
         .slider = {1, 8},
         .help = "Of a file that GDAL reads. auto takes the only one, or the second of an ISCE or ROI_PAC pair."},
        {.name = "raw-type",
         .label = "Raw type",
         .kind = choice,
         .initial = "auto",
         .choices = choices,
         .help = "Reads the file as headerless rows of this type. auto expects a known format."},
        {.name = "width",
         .label = "Width",
         .kind = integer,
         .initial = std::string(unset),
         .allowed = {2, 1 << 22},
         .slider = {16, 32768},
         .applies_when = headerless,
         .help = "Values in a row; a complex one counts once."},
        {.name = "byte-order",
         .label = "Byte order",
         .kind = choice,
         .initial = "little",
         .choices = {"little", "big"},
         .applies_when = headerless,
         .help = "GAMMA's files are big-endian."},
        {.name = "header-bytes",
         .label = "Header",
         .kind = integer,
         .initial = "0",
         .allowed = {0, 1e9},
         .slider = {0, 4096},
         .applies_when = headerless,
         .help = "Bytes to skip at the start."},
    };
    return {array_group, std::move(parameters), when_read_from_file()};
}

ArraySelection array_selection(const Settings& settings) {
    return {settings.optional_text("variable"),   settings.optional_integer("band"),
            settings.optional_text("raw-type"),   settings.optional_integer("width"),
            settings.text("byte-order") == "big", static_cast<std::size_t>(settings.integer("header-bytes"))};
}

std::vector<double> without_spare_axes(std::vector<double> lengths, ArrayNeeds needs) {
    while (lengths.size() > needs.most_axes && std::ranges::count(lengths, 1) > 0) {
        lengths.erase(std::ranges::find(lengths, 1));
    }
    if (lengths.size() == 1) {
        lengths.insert(lengths.begin(), 1);
    }
    return lengths;
}

HostArray::HostArray(const std::vector<double>& axis_lengths, bool complex) : is_complex(complex) {
    constexpr double longest = 1 << 22;
    if (axis_lengths.size() != 2 && axis_lengths.size() != 3) {
        throw Error(fmt::format("the array has {} axes, which is no image", axis_lengths.size()));
    }
    const double rows = std::accumulate(axis_lengths.begin(), axis_lengths.end() - 1, 1.0, std::multiplies());
    if (std::ranges::min(axis_lengths) < 1 || greater(rows, axis_lengths.back()) > longest) {
        throw Error(fmt::format("the array is {:.0f}; rows and columns must number from 1 to {:.0f}",
                                fmt::join(axis_lengths, " x "), longest));
    }
    require_host_room(rows * axis_lengths.back() * parts() * sizeof(float), "holding the array");
    lengths.assign(axis_lengths.begin(), axis_lengths.end());
    shape = {static_cast<int>(rows), lengths.back()};
    numbers = host_buffer<float>(shape.size() * parts());
}

HostArray::HostArray(const Layer& layer)
    : shape(layer.raster->shape()), is_complex(layer.raster->is_complex()), linked(layer.raster) {
    lengths = {shape.rows, shape.columns};
    if (const auto* plain = std::get_if<PlainFrame>(&layer.frame)) {
        frame = *plain;
    }
}

void HostArray::unlink() {
    if (linked) {
        const ResidentArray<Cpu> here(*this);
        numbers = host_buffer<float>(shape.size() * parts());
        Cpu::copy(numbers.data(), here.data(), numbers.bytes());
        linked.reset();
    }
}

HostArray read_array(const std::filesystem::path& path, const ArraySelection& selection, ArrayNeeds needs,
                     Progress& progress) {
    if (selection.raw_type && !selection.width) {
        throw UsageError("a headerless file needs its width too");
    }
    return naming_the_file(path, [&] {
        HostArray array = read_by_kind(path, selection, needs, progress);
        if (needs.complex && !array.is_complex) {
            throw Error("the array is real-valued; this needs complex samples, with their phase");
        }
        if (array.lengths.size() > needs.most_axes) {
            throw Error(fmt::format("the array has {} axes; this needs two", array.lengths.size()));
        }
        return array;
    });
}

HostArray read_picture(const std::filesystem::path& path, Progress& progress) {
    if (extension_of(path) == ".npy" || extension_of(path) == ".mat") {
        return read_array(path, {}, {}, progress);
    }
    return naming_the_file(path, [&] { return read_offline([&] { return read_picture_with_gdal(path); }); });
}

} // namespace phasor
