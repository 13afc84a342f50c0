#include "core/formats/array_readers.hpp"
#include "core/formats/files.hpp"

#include <fmt/format.h>

namespace phasor {
namespace {

struct Count {
    std::size_t value = 0;

    void merge(Count other) { value += other.value; }
};

/// One such value would spread through a transform to the whole image.
std::size_t blank_non_finite(HostArray& array) {
    return Cpu::reduce<Count>(array.shape,
                              [values = array.values.data(), shape = array.shape](Count& count, int row, int column) {
                                  if (Complex<float>& value = values[shape.index(row, column)];
                                      !std::isfinite(value.re) || !std::isfinite(value.im)) {
                                      value = {};
                                      ++count.value;
                                  }
                              })
        .value;
}

HostArray read_by_kind(const std::filesystem::path& path, const ArraySelection& selection, Progress& progress) {
    if (selection.raw_type) {
        return read_headerless(path, selection, progress);
    }
    if (extension_of(path) == ".npy") {
        return read_npy(path, progress);
    }
    return extension_of(path) == ".mat" ? read_mat(path, selection.variable) : read_with_gdal(path);
}

} // namespace

std::vector<Parameter> array_parameters() {
    using enum Parameter::Kind;
    const std::vector<std::string> types{"complex64", "complex128", "complex-int16", "complex-int8"};
    std::vector<std::string> choices = types;
    choices.insert(choices.begin(), std::string(automatic));
    const std::vector<Condition> headerless{{"raw-type", types}};
    return {
        {.name = "variable",
         .label = "Variable",
         .kind = text,
         .initial = "auto",
         .help = "Of a MAT file. auto takes its only complex matrix."},
        {.name = "raw-type",
         .label = "Raw type",
         .kind = choice,
         .initial = "auto",
         .choices = choices,
         .help = "Reads the file as headerless rows of real and imaginary pairs. auto expects a known format."},
        {.name = "width",
         .label = "Width",
         .kind = integer,
         .initial = std::string(unset),
         .allowed = {2, 1 << 22},
         .slider = {16, 32768},
         .applies_when = headerless,
         .help = "Complex values in a row."},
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
}

ArraySelection array_selection(const Settings& settings) {
    return {settings.optional_text("variable"), settings.optional_text("raw-type"), settings.optional_integer("width"),
            settings.text("byte-order") == "big", static_cast<std::size_t>(settings.integer("header-bytes"))};
}

HostArray make_array(double rows, double columns) {
    constexpr double longest = 1 << 22;
    if (lesser(rows, columns) < 2 || greater(rows, columns) > longest) {
        throw Error(
            fmt::format("the array is {:.0f} x {:.0f}; each side must be from 2 to {:.0f}", rows, columns, longest));
    }
    require_memory(rows * columns * sizeof(Complex<float>), Cpu::available_bytes(), "holding the array");
    const Shape shape{static_cast<int>(rows), static_cast<int>(columns)};
    return {shape, Buffer<Complex<float>, Cpu>(shape.size())};
}

void refuse_real_values() {
    throw Error("the array is real-valued; this needs complex samples, with their phase");
}

HostArray read_complex_array(const std::filesystem::path& path, const ArraySelection& selection, Progress& progress) {
    require_readable(path);
    if (selection.raw_type && !selection.width) {
        throw UsageError("a headerless file needs its width too");
    }
    try {
        HostArray array = read_by_kind(path, selection, progress);
        array.blanked = blank_non_finite(array);
        return array;
    } catch (const Cancelled&) {
        throw;
    } catch (const std::exception& error) {
        throw Error(fmt::format("{}: {}", path.string(), explain(error)));
    }
}

} // namespace phasor
