#include "app/runs/sweep_axis.hpp"

#include "core/base/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace phasor {
namespace {

std::vector<std::string> split(std::string_view text, char separator) {
    std::vector<std::string> parts;
    for (std::size_t start = 0; start <= text.size();) {
        const std::size_t end = std::min(text.find(separator, start), text.size());
        if (const std::string_view part = trimmed(text.substr(start, end - start)); !part.empty()) {
            parts.emplace_back(part);
        }
        start = end + 1;
    }
    return parts;
}

/// Evenly spaced, or in equal ratios where the ends are far apart; rounded to what the parameter allows.
std::vector<std::string> spread(const Parameter& parameter, const std::vector<std::string>& parts) {
    const double count = parse_number(parts.back()).value_or(0);
    if (parts.size() != 3 || count < 2 || count > most_sweep_points || count != std::rint(count)) {
        throw UsageError(
            fmt::format("{}: a range is FIRST:LAST:COUNT, with 2 to {} values", parameter.name, most_sweep_points));
    }
    const double first = parse_quantity(parts[0], parameter.dimension);
    const double last = parse_quantity(parts[1], parameter.dimension);
    const bool by_ratio = first * last > 0 && std::abs(std::log10(last / first)) >= 2;
    std::vector<std::string> values;
    for (int index = 0; index < count; ++index) {
        const double share = index / (count - 1);
        double value = by_ratio ? first * std::pow(last / first, share) : std::lerp(first, last, share);
        if (parameter.kind == Parameter::Kind::square) {
            value = std::pow(std::round(std::sqrt(value)), 2);
        } else if (parameter.kind == Parameter::Kind::odd) {
            value = 2 * std::round((value - 1) / 2) + 1;
        }
        values.push_back(parameter.format(value));
    }
    values.erase(std::ranges::unique(values).begin(), values.end());
    return values;
}

} // namespace

SweepAxis parse_sweep_axis(const EngineDescription& engine, const std::string& parameter, std::string_view text) {
    const Parameter& described = Settings(engine.parameters, {}).describe(parameter);
    const auto has = [&](char mark) { return text.find(mark) != std::string_view::npos; };
    SweepAxis axis{parameter, split(text, has(';') ? ';' : ',')};
    if (const auto parts = split(text, ':');
        has(':') && described.is_number() && !parts.empty() &&
        (described.dimension != Dimension::angle || axis.values.size() <= 1)) { // a list of angles may have colons
        axis.values = spread(described, parts);
    }
    if (axis.values.empty() || axis.values.size() > most_sweep_points) {
        throw UsageError(
            fmt::format("{}: give 1 to {} values, as a list or as FIRST:LAST:COUNT", parameter, most_sweep_points));
    }
    for (const std::string& value : axis.values) {
        std::ignore = described.parse(value);
    }
    return axis;
}

} // namespace phasor
