#include "core/cfar/cube.hpp"

#include "core/base/decibels.hpp"
#include "core/base/text.hpp"
#include "core/cfar/channels.hpp"
#include "core/cfar/simulator.hpp"
#include "core/formats/arrays/array_repairs.hpp"
#include "core/formats/arrays/zero_areas.hpp"
#include "core/workbench/array_parameters.hpp"
#include "core/workbench/result.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

namespace phasor::cfar {
namespace {

struct Axis {
    int length = 1;
    std::size_t stride = 0;
};

std::vector<int> stated_lengths(const std::string& text, const HostArray& array) {
    std::vector<int> lengths;
    for (const std::string_view item : list_items(text)) {
        const double length = parse_number(item).value_or(0);
        lengths.push_back(length == std::rint(length) && length > 0 && length < 0x1p30 ? static_cast<int>(length) : 0);
    }
    if ((lengths.size() != 2 && lengths.size() != 3) ||
        std::accumulate(lengths.begin(), lengths.end(), 1.0, std::multiplies()) !=
            static_cast<double>(array.shape.size())) {
        throw UsageError(fmt::format(
            "shape: '{}' is not allowed; give two or three lengths whose product is {}, as the file's {} is", text,
            array.shape.size(), fmt::join(array.lengths, " x ")));
    }
    return lengths;
}

/// Pulse, channel and sample, as they lie in the array.
std::array<Axis, 3> find_axes(const Settings& settings, const HostArray& array) {
    const auto shape = settings.optional_text("shape");
    std::vector<int> lengths = shape ? stated_lengths(*shape, array) : array.lengths;
    const auto order = settings.optional_text("axes");
    const bool may_be_no_map =
        lengths.size() == 3 && !order && settings.choice<InputKind>("input-kind") == InputKind::map;
    if (const auto spare = std::ranges::find(lengths, 1); may_be_no_map && spare != lengths.end()) {
        lengths.erase(spare);
    } else if (may_be_no_map) {
        throw UsageError(
            fmt::format("the array is a cube of {}; set input-kind to pulses or fmcw, or give axes for a stack of maps",
                        fmt::join(lengths, " x ")));
    }
    const std::vector<std::string_view> known{"pulse", "channel", "sample"};
    std::vector<std::string_view> names = order ? list_items(*order) : known;
    if (lengths.size() == 2) {
        std::erase(names, "channel");
    }
    std::array<Axis, 3> axes;
    std::size_t stride = 1;
    for (std::size_t place = lengths.size(); place-- > 0; stride *= lengths[place]) {
        axes.at(std::ranges::find(known, names[place]) - known.begin()) = {lengths[place], stride};
    }
    return axes;
}

/// As complex samples in the usual order.
Cube arranged(HostArray stored, const std::array<Axis, 3>& axes) {
    const Axis pulse = axes[0];
    const Axis channel = axes[1];
    const Axis sample = axes[2];
    HostArray array(std::vector{1.0 * pulse.length * channel.length, 1.0 * sample.length}, true);
    Cpu::for_each(array.shape, [&](int row, int column) {
        const std::size_t from =
            row / channel.length * pulse.stride + row % channel.length * channel.stride + column * sample.stride;
        array.pairs()[array.shape.index(row, column)] =
            stored.is_complex ? stored.pairs()[from] : Complex<float>{stored.numbers.data()[from], 0};
    });
    array.notes = std::move(stored.notes);
    return {.array = std::move(array), .channels = channel.length, .was_real = !stored.is_complex};
}

/// Whether a map's peak is so strong or weak that its powers could leave the range of a float.
bool is_extreme(double peak_db) {
    constexpr Range ordinary{-100, 200};
    return peak_db < ordinary.low || peak_db > ordinary.high;
}

InputScale convert_to_power(HostArray& array, const std::string& scale) {
    const bool is_in_decibels = scale == "db" || (scale == automatic && lower_case(array.unit) == "db");
    if (scale == automatic && !is_in_decibels) {
        throw UsageError(
            "the map is real-valued; set scale to power, amplitude or db, since the false-alarm rate depends on it");
    }
    const std::span values(array.numbers.data(), array.numbers.size());
    if (is_in_decibels) {
        // As amplitudes, twice the span of levels fits in a float.
        std::ranges::transform(values, values.begin(), [](float level) { return std::pow(10.0F, level / 20); });
    } else if (std::ranges::any_of(values, [](float value) { return value < 0; })) {
        throw UsageError(fmt::format("the map has negative values, so it is no {}; is its scale db?", scale));
    }
    const bool is_power = scale == "power";
    const InputScale taken = normalise(array, is_power ? Magnitudes::powers : Magnitudes::amplitudes);
    std::ranges::transform(values, values.begin(),
                           [&](float value) { return is_power ? std::abs(value) : value * value; });
    return taken;
}

/// Sums the channels in power.
HostArray summed(const Cube& cube) {
    HostArray map(Shape{cube.pulses(), cube.samples()}, false);
    Cpu::for_each(map.shape, [&](int row, int column) {
        float sum = 0;
        for (int channel = 0; channel < cube.channels; ++channel) {
            const Complex<float> cell =
                cube.array.pairs()[cube.array.shape.index(row * cube.channels + channel, column)];
            sum += cube.was_real ? cell.re : cell.norm();
        }
        map.numbers.data()[map.shape.index(row, column)] = sum;
    });
    map.notes = cube.array.notes;
    return map;
}

Cube read_cube(const Settings& settings, Progress& progress) {
    const auto kind = settings.choice<InputKind>("input-kind");
    const bool is_map = kind == InputKind::map;
    const bool has_scale = is_map && settings.optional_text("scale");
    ArrayNeeds needs{.complex = kind == InputKind::pulses,
                     .most_axes = 3,
                     .prefers_complex = !has_scale,
                     .keeps_real = has_scale,
                     .applies_unit = is_map && settings.optional_text("scale").value_or("db") == "db"};
    HostArray stored = read_array(settings.input(), array_selection(settings), needs, progress);
    // No chirp has just two samples, so these are I and Q.
    if (kind == InputKind::fmcw && !stored.is_complex && stored.lengths.size() == 3 && stored.lengths.back() == 2 &&
        !settings.optional_text("axes") && !settings.optional_text("shape")) {
        needs.complex = true;
        stored = read_array(settings.input(), array_selection(settings), needs, progress);
    }
    if (has_scale && stored.is_complex) {
        stored.notes.emplace_back("the map is complex, so scale is not applied");
    }
    const auto axes = find_axes(settings, stored);
    if (!is_map) {
        blank_non_finite(stored);
        swap_iq_if_asked(stored, settings);
    }
    const InputScale scale =
        is_map && !stored.is_complex ? convert_to_power(stored, settings.text("scale")) : normalise(stored);
    const bool is_plain = stored.shape == Shape{axes[0].length, axes[2].length} && axes[2].stride == 1;
    Cube cube = is_plain && (stored.is_complex || is_map) ? Cube{std::move(stored)} : arranged(std::move(stored), axes);
    cube.scale = scale;
    if (settings.text("balance") == "yes") {
        balance_channels(cube, kind);
    }
    return cube;
}

Cube linked_map(const Settings& settings) {
    const Feed& feed = settings.feeds().front();
    const auto [layer, scale] = in_working_units(feed.result->layer(feed.layer));
    if (layer.unit != "dB" || settings.choice<InputKind>("input-kind") != InputKind::map) {
        throw UsageError("a link must bring a complex image or one of powers, with input-kind map");
    }
    Cube cube{
        .array = HostArray(layer), .has_blanks = layer.statistics.count < layer.raster->shape().size(), .scale = scale};
    if (is_extreme(layer.statistics.maximum)) {
        cube.array.unlink();
        cube.scale.exponent +=
            normalise(cube.array, cube.array.is_complex ? Magnitudes::amplitudes : Magnitudes::powers).exponent;
    }
    return cube;
}

} // namespace

Cube load_cube(const Settings& settings, Progress& progress) {
    if (settings.is_linked()) {
        return linked_map(settings);
    }
    Cube cube = settings.is_simulated() ? simulate(settings, progress) : read_cube(settings, progress);
    if (settings.choice<InputKind>("input-kind") != InputKind::map) {
        return cube;
    }
    if (cube.channels > 1 || cube.was_real) {
        cube = {.array = summed(cube), .looks = cube.channels, .truth = cube.truth, .scale = cube.scale};
    }
    if (settings.is_simulated()) {
        const int middle = cube.pulses() / 2;
        cube.array.frame = {{"Range", "cells"}, {"Doppler", "bins", -1.0 * middle}};
    }
    bool has_zeros = false;
    for (float& value : std::span(cube.array.numbers.data(), cube.array.numbers.size())) {
        value = std::isfinite(value) ? value : no_value;
        cube.has_blanks |= std::isnan(value);
        has_zeros |= value == 0;
    }
    cube.has_blanks |= has_zeros && blank_zero_areas_of_map(cube.array);
    return cube;
}

} // namespace phasor::cfar
