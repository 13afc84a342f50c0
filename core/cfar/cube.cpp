#include "core/cfar/cube.hpp"

#include "core/base/result.hpp"
#include "core/base/text.hpp"
#include "core/cfar/simulator.hpp"
#include "core/formats/array_repairs.hpp"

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
    return {.array = std::move(array), .channels = channel.length, .was_real = !stored.is_complex};
}

void convert_to_power(HostArray& array, const std::string& scale) {
    if (scale == automatic) {
        throw UsageError(
            "the map is real-valued; set scale to power, amplitude or db, since the false-alarm rate depends on it");
    }
    for (float& value : std::span(array.numbers.data(), array.numbers.size())) {
        if (value < 0 && scale != "db") {
            throw UsageError(fmt::format("the map has negative values, so it is no {}; is its scale db?", scale));
        }
        value = scale == "db" ? std::pow(10.0F, value / 10) : scale == "amplitude" ? value * value : std::abs(value);
    }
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
    return map;
}

Cube read_cube(const Settings& settings, Progress& progress) {
    const auto kind = settings.choice<InputKind>("input-kind");
    HostArray stored =
        read_array(settings.input(), array_selection(settings), {kind == InputKind::pulses, 3}, progress);
    const auto axes = find_axes(settings, stored);
    if (kind == InputKind::map && !stored.is_complex) {
        convert_to_power(stored, settings.text("scale"));
    }
    const bool is_plain = stored.shape == Shape{axes[0].length, axes[2].length} && axes[2].stride == 1;
    return is_plain && (stored.is_complex || kind == InputKind::map) ? Cube{std::move(stored)}
                                                                     : arranged(std::move(stored), axes);
}

Cube linked_map(const Settings& settings) {
    const Feed& feed = settings.feeds().front();
    const Layer& layer = feed.result->layer(feed.layer);
    if (layer.unit != "dB" || settings.choice<InputKind>("input-kind") != InputKind::map) {
        throw UsageError("a link must bring a complex image or one of powers, with input-kind map");
    }
    return {.array = HostArray(layer), .has_blanks = layer.statistics.count < layer.raster->shape().size()};
}

} // namespace

Cube load_cube(const Settings& settings, Progress& progress) {
    if (settings.is_linked()) {
        return linked_map(settings);
    }
    Cube cube = settings.is_simulated() ? simulate(settings, progress) : read_cube(settings, progress);
    if (settings.choice<InputKind>("input-kind") != InputKind::map) {
        blank_non_finite(cube.array);
        return cube;
    }
    if (cube.channels > 1 || cube.was_real) {
        cube = {.array = summed(cube), .looks = cube.channels, .truth = cube.truth};
    }
    if (settings.is_simulated()) {
        const int middle = cube.pulses() / 2;
        cube.array.frame = {{"Range", "cells"}, {"Doppler", "bins", -1.0 * middle}};
    }
    blank_zero_margins(cube.array, 0);
    for (float& value : std::span(cube.array.numbers.data(), cube.array.numbers.size())) {
        value = std::isfinite(value) ? value : no_value;
        cube.has_blanks = cube.has_blanks || std::isnan(value);
    }
    return cube;
}

} // namespace phasor::cfar
