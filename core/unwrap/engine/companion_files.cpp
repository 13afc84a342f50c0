#include "core/unwrap/engine/companion_files.hpp"

#include "core/formats/arrays/input_files.hpp"
#include "core/formats/files.hpp"
#include "core/formats/georeference.hpp"
#include "core/unwrap/engine/phase_file.hpp"
#include "core/workbench/array_parameters.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <fstream>

namespace phasor::unwrap {
namespace {

namespace fs = std::filesystem;

/// A header that a headerless phase shares with it is as little to be trusted for one as for the other.
bool describes_itself(const fs::path& path, const Settings& settings) {
    constexpr std::array described{".npy", ".mat", ".tif", ".tiff", ".png", ".bmp", ".ras",
                                   ".vrt", ".nc",  ".h5",  ".hdr",  ".xml", ".rsc"};
    const PathSet of_phase = array_selection(settings).raw_type ? PathSet(headers_of(settings.input())) : PathSet();
    return std::ranges::count(described, extension_of(path)) > 0 || fs::is_directory(path) ||
           std::ranges::any_of(headers_of(path), [&](const fs::path& header) { return !of_phase.holding(header); });
}

/// Or else two floats a pixel. Neighbouring floats are alike in size, but the lower half of a double, taken as a
/// float, is zero or of any size at all.
bool holds_doubles(const fs::path& path, const ArraySelection& selection, std::size_t pixels) {
    constexpr std::size_t probes = 1024;
    constexpr float most_ratio = 0x1p24F;
    constexpr double least_unlike_share = 0.6;
    std::ifstream file(path, std::ios::binary);
    double counted = 0;
    double unlike = 0;
    for (std::size_t index = 0; index < pixels; index += divide_up(pixels, probes) | 1U) {
        std::array<char, sizeof(double)> bytes{};
        file.seekg(static_cast<std::streamoff>(selection.header_bytes + index * bytes.size()));
        file.read(bytes.data(), bytes.size());
        if (selection.big_endian) {
            std::ranges::reverse(bytes);
        }
        if (const auto [lower, upper] = std::bit_cast<std::array<float, 2>>(bytes); std::isnormal(upper)) {
            const float ratio = std::abs(lower / upper);
            counted += 1;
            unlike += ratio < most_ratio && ratio > 1 / most_ratio ? 0 : 1;
        }
    }
    return unlike > least_unlike_share * counted;
}

/// A file with no header has the phase's width and byte order, and its size tells its type.
ArraySelection selection_for(const Settings& settings, const std::string& name, Shape shape) {
    const fs::path path = settings.text(name);
    const bool is_mask = name == "mask";
    ArraySelection selection{.variable = settings.optional_text(name + "-variable"),
                             .band = is_mask ? 1 : settings.optional_integer(name + "-band"),
                             .raw_type = is_mask ? std::nullopt : settings.optional_text(name + "-raw-type"),
                             .width = shape.columns,
                             .prefix = name + "-"};
    if (!selection.raw_type && describes_itself(path, settings)) {
        return selection;
    }
    const ArraySelection of_phase = array_selection(settings);
    const std::size_t size = fs::file_size(path);
    selection.big_endian = of_phase.raw_type && of_phase.big_endian;
    selection.header_bytes = of_phase.raw_type && size % shape.size() != 0 ? of_phase.header_bytes : 0;
    const auto has_each = [&](std::size_t bytes) {
        return !selection.raw_type && size == selection.header_bytes + bytes * shape.size();
    };
    if (has_each(1)) {
        selection.raw_type = "uint8";
    } else if (has_each(sizeof(float))) {
        selection.raw_type = "float32";
    } else if (has_each(sizeof(double)) && holds_doubles(path, selection, shape.size())) {
        selection.raw_type = "float64";
    } else if (has_each(2 * sizeof(float)) && !is_mask) {
        selection.raw_type = "alt-line";
    }
    return selection;
}

HostArray read_stored(const Settings& settings, const std::string& name, Shape shape, Progress& progress) {
    const fs::path path = settings.text(name);
    require_readable(path);
    const ArraySelection selection = selection_for(settings, name, shape);
    try {
        HostArray array = read_array(path, selection, {.applies_unit = true}, progress);
        if (selection.raw_type == "alt-line" && !settings.optional_text(name + "-raw-type")) {
            array.notes.push_back(fmt::format("it has two floats a pixel, so every second line was read, as SNAPHU "
                                              "does; {}-raw-type chooses another layout",
                                              name));
        }
        return array;
    } catch (const UnknownFormat&) {
        throw Error(fmt::format("{}: the {} has no known format, and its {} bytes are not a byte or a float for each "
                                "of the phase's {} x {} pixels",
                                path.string(), name, fs::file_size(path), shape.rows, shape.columns));
    }
}

/// Of real values.
HostArray turned(const HostArray& array, Alignment lie, Shape shape) {
    HostArray result(shape, false);
    Cpu::for_each(shape, [&](int row, int column) {
        const int down = lie.rows_reversed ? shape.rows - 1 - row : row;
        const int across = lie.columns_reversed ? shape.columns - 1 - column : column;
        const Pixel from = lie.is_transposed ? Pixel{across, down} : Pixel{down, across};
        result.numbers.data()[shape.index(row, column)] =
            array.numbers.data()[array.shape.index(from.row, from.column)];
    });
    result.unit = array.unit;
    result.is_from_bytes = array.is_from_bytes;
    return result;
}

HostArray read_companion(const Settings& settings, const std::string& name, Interferogram& input, Progress& progress) {
    const Shape shape = input.phase.shape;
    HostArray array = read_stored(settings, name, shape, progress);
    const Alignment lie = alignment(input.phase.frame, array.frame, shape);
    if (array.shape != (lie.is_transposed ? Shape{shape.columns, shape.rows} : shape)) {
        throw Error(fmt::format("the {} is {} x {}, but the phase is {} x {}; they must have one shape{}", name,
                                array.shape.rows, array.shape.columns, shape.rows, shape.columns,
                                lie.is_transposed ? " on the map, where their axes are exchanged" : ""));
    }
    if (lie.lies_elsewhere) {
        array.notes.emplace_back("it lies elsewhere on the map than the phase, but was matched pixel for pixel");
    }
    for (const std::string& note : array.notes) {
        input.notes.emplace_back(fmt::format("{}: {}", name, note));
    }
    if (array.is_complex) {
        array = from_complex(array, [](Complex<float> z) { return std::hypot(z.re, z.im); });
    }
    return lie.is_turned() ? turned(array, lie, shape) : std::move(array);
}

/// What the file stores for a coherence of 1. Bytes that are all 0 or 1 mean just that.
float full_coherence(HostArray& coherence) {
    if (coherence.unit == "%" || coherence.unit == "percent") {
        return 100;
    }
    const auto is_above_one = [](float value) { return value > 1; };
    return coherence.is_from_bytes && std::ranges::any_of(numbers_of(coherence), is_above_one) ? 255 : 1;
}

} // namespace

void read_coherence(const Settings& settings, Interferogram& input, Progress& progress) {
    constexpr float overshoot = 1.05F; // of some estimators
    HostArray coherence = read_companion(settings, "coherence", input, progress);
    const float full = full_coherence(coherence);
    if (full != 1) {
        input.notes.emplace_back(fmt::format("coherence: its values were divided by {}", full));
    }
    for (float& value : numbers_of(coherence)) {
        if (value < 0 || value > overshoot * full) {
            throw Error(fmt::format("{}: a coherence lies between 0 and 1, but this holds {:.4g}. If it has no header, "
                                    "check coherence-raw-type",
                                    settings.text("coherence"), value));
        }
        value = std::isnan(value) ? 0 : lesser(value / full, 1.0F);
    }
    input.coherence = std::move(coherence);
}

void read_truth(const Settings& settings, Interferogram& input, Progress& progress) {
    HostArray truth = read_companion(settings, "truth", input, progress);
    const auto unit = angle_unit(truth.unit);
    if (!unit && !truth.unit.empty()) {
        input.notes.emplace_back(fmt::format("truth: its unit, '{}', is no angle; it was read in radians", truth.unit));
    }
    const auto scale = static_cast<float>(radians_in(unit.value_or("radians")));
    for (float& value : numbers_of(truth)) {
        value *= scale;
    }
    input.truth = std::move(truth);
}

void apply_mask(const Settings& settings, Interferogram& input, Progress& progress) {
    input.phase.unlink();
    HostArray mask = read_companion(settings, "mask", input, progress);
    std::ranges::transform(numbers_of(input.phase), numbers_of(mask), input.phase.numbers.data(),
                           [](float phase, float keep) { return keep != 0 && !std::isnan(keep) ? phase : no_value; });
}

} // namespace phasor::unwrap
