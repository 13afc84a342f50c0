#include "core/base/result.hpp"

#include "core/base/error.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace phasor {
namespace {

auto& find_layer(auto& layers, std::string_view name) {
    const auto found = std::ranges::find(layers, name, &Layer::name);
    if (found == layers.end()) {
        throw UsageError(fmt::format("there is no layer '{}'", name));
    }
    return *found;
}

} // namespace

void Layer::fill(std::shared_ptr<const Raster> pixels) {
    constexpr int sample_size = 1 << 15;
    statistics = pixels->statistics();
    sorted_sample = std::make_shared<const std::vector<float>>(pixels->sorted_sample(sample_size));
    raster = std::move(pixels);
}

Metric bytes_metric(std::string name, std::string label, std::size_t bytes) {
    const auto value = static_cast<double>(bytes);
    return {std::move(name), std::move(label), value, format_quantity(value, Dimension::bytes, 3)};
}

std::string format_cell(const Value& value) {
    const auto* number = std::get_if<double>(&value);
    if (number == nullptr) {
        return std::get<std::string>(value);
    }
    return std::isnan(*number) ? "" : fmt::format("{:.2f}", *number);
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

std::optional<double> Result::metric(std::string_view name) const {
    const auto found = std::ranges::find(metrics, name, &Metric::name);
    return found == metrics.end() ? std::nullopt : std::optional(found->value);
}

} // namespace phasor
