#include "core/workbench/result.hpp"

#include "core/base/error.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace phasor {
namespace {

auto& find_layer(auto& layers, std::string_view name) {
    const auto found = std::ranges::find(layers, name, &Layer::name);
    if (found == layers.end()) {
        std::vector<std::string_view> names;
        std::ranges::transform(layers, std::back_inserter(names), &Layer::name);
        throw UsageError(fmt::format("this run has no layer '{}'; it has {}", name, fmt::join(names, ", ")));
    }
    return *found;
}

} // namespace

Metric bytes_metric(std::string name, std::string label, std::size_t bytes) {
    const auto value = static_cast<double>(bytes);
    return {std::move(name), std::move(label), value, format_bytes(value)};
}

Metric count_metric(std::string name, std::string label, std::size_t count) {
    return {std::move(name), std::move(label), static_cast<double>(count), format_count(count)};
}

std::vector<StageTime> Timings::around_compute() const {
    std::vector<StageTime> times{{"Time to load", load},
                                 {"Time to upload", upload},
                                 {"Time of first run", first_compute.value_or(0)},
                                 {"Time to check", check}};
    std::erase_if(times, [](const StageTime& time) { return time.milliseconds < 0.1; });
    return times;
}

const Layer& Result::layer(std::string_view name) const {
    return find_layer(layers, name);
}

Layer& Result::layer(std::string_view name) {
    return find_layer(layers, name);
}

bool Result::has_layer(std::string_view name) const {
    return std::ranges::count(layers, name, &Layer::name) > 0;
}

void Result::add_note(Note note) {
    if (std::ranges::count(notes, note) == 0) {
        notes.push_back(std::move(note));
    }
}

void Result::add_notes(const std::vector<std::string>& texts) {
    for (const std::string& text : texts) {
        add_note(text);
    }
}

void Result::take_times(const StageTimer& timer) {
    milliseconds.compute = timer.total_milliseconds();
    milliseconds.stages = timer.stages();
}

std::optional<double> Result::metric(std::string_view name) const {
    const auto found = std::ranges::find(metrics, name, &Metric::name);
    return found == metrics.end() ? std::nullopt : std::optional(found->value);
}

} // namespace phasor
