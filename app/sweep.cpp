#include "app/sweep.hpp"

#include "app/chain.hpp"
#include "app/repeated_run.hpp"
#include "core/base/text.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace phasor {
namespace {

constexpr int most_values = 1000;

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
    if (parts.size() != 3 || count < 2 || count > most_values || count != std::rint(count)) {
        throw UsageError(
            fmt::format("{}: a range is FIRST:LAST:COUNT, with 2 to {} values", parameter.name, most_values));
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
    if (const auto parts = split(text, ':'); has(':') && described.is_number() && !parts.empty()) {
        axis.values = spread(described, parts);
    }
    if (axis.values.empty() || axis.values.size() > most_values) {
        throw UsageError(
            fmt::format("{}: give 1 to {} values, as a list or as FIRST:LAST:COUNT", parameter, most_values));
    }
    for (const std::string& value : axis.values) {
        std::ignore = described.parse(value);
    }
    return axis;
}

Shape Sweep::shape() const {
    return {static_cast<int>(axes.front().values.size()),
            axes.size() > 1 ? static_cast<int>(axes.back().values.size()) : 1};
}

Recipe Sweep::recipe_at(Pixel place) const {
    Recipe changed = recipe;
    for (std::size_t axis = 0; axis < axes.size(); ++axis) {
        changed.parameters[axes[axis].parameter] = axes[axis].values.at(axis == 0 ? place.row : place.column);
    }
    return changed;
}

void require_effective(const Sweep& sweep) {
    if (sweep.shape().size() > most_values) {
        throw UsageError(fmt::format("the sweep has {} points; it may have {}", sweep.shape().size(), most_values));
    }
    if (sweep.axes.size() == 2 && sweep.axes[0].parameter == sweep.axes[1].parameter) {
        throw UsageError(sweep.axes[0].parameter + " is swept twice");
    }
    const std::vector<Parameter>& parameters = find_engine(sweep.recipe.engine).description.parameters;
    for (const SweepAxis& axis : sweep.axes) {
        const Parameter& parameter = Settings(parameters, {}).describe(axis.parameter);
        bool applies = false;
        for (std::size_t index = 0; !applies && index < sweep.shape().size(); ++index) {
            applies = settings_of(sweep.recipe_at(sweep.shape().pixel(index))).applies(parameter);
        }
        if (!applies) {
            throw UsageError(
                fmt::format("{} would have no effect; it applies when {}", parameter.name, parameter.conditions()));
        }
    }
}

double SweepPoint::value(std::string_view name) const {
    const auto found = std::ranges::find(metrics, name, &Metric::name);
    return found == metrics.end() ? NAN : found->value;
}

void run_sweep(const Sweep& sweep, int repeat, Progress& progress,
               const std::function<void(const SweepPoint&)>& finished) {
    const auto engine = find_engine(sweep.recipe.engine).make();
    for (std::size_t index = 0; index < sweep.shape().size(); ++index) {
        SweepPoint point{sweep.shape().pixel(index)};
        try {
            Result result = run_repeatedly(*engine, settings_of(sweep.recipe_at(point.place)), repeat, progress);
            engine->check(result, progress);
            const double time = result.milliseconds.compute;
            point.metrics = std::move(result.metrics);
            point.metrics.insert(point.metrics.begin(),
                                 {std::string(time_metric), "Time, ms", time, format_milliseconds(time)});
        } catch (const Cancelled&) {
            throw;
        } catch (const std::exception& error) {
            point.failure = explain(error);
        }
        finished(point);
    }
}

std::vector<Metric> metrics_of(const std::vector<SweepPoint>& points) {
    std::vector<Metric> all;
    for (const SweepPoint& point : points) {
        for (const Metric& metric : point.metrics) {
            if (std::ranges::count(all, metric.name, &Metric::name) == 0) {
                all.push_back(metric);
            }
        }
    }
    return all;
}

Table sweep_table(const Sweep& sweep, const std::vector<SweepPoint>& points) {
    Table table{.name = "sweep"};
    const std::vector<Metric> metrics = metrics_of(points);
    for (const SweepAxis& axis : sweep.axes) {
        table.columns.push_back({axis.parameter});
    }
    for (const Metric& metric : metrics) {
        table.columns.push_back({metric.name});
    }
    table.columns.push_back({"failure"});
    for (const SweepPoint& point : points) {
        const Settings settings = settings_of(sweep.recipe_at(point.place));
        std::vector<Value>& row = table.rows.emplace_back();
        for (const SweepAxis& axis : sweep.axes) {
            row.push_back(settings.value(axis.parameter));
        }
        for (const Metric& metric : metrics) {
            row.emplace_back(point.value(metric.name));
        }
        row.emplace_back(point.failure);
    }
    return table;
}

std::vector<std::size_t> frontier(const std::vector<SweepPoint>& points, const Metric& x, const Metric& y) {
    const auto cost = [&](std::size_t index, const Metric& metric) {
        return points[index].value(metric.name) * (metric.more_is_better ? -1 : 1);
    };
    std::vector<std::size_t> order;
    for (std::size_t index = 0; index < points.size(); ++index) {
        if (!std::isnan(cost(index, x)) && !std::isnan(cost(index, y))) {
            order.push_back(index);
        }
    }
    std::ranges::sort(order, {}, [&](std::size_t index) { return std::pair(cost(index, x), cost(index, y)); });
    std::vector<std::size_t> best;
    for (const std::size_t index : order) {
        if (best.empty() || cost(index, y) < cost(best.back(), y)) {
            best.push_back(index);
        }
    }
    return best;
}

} // namespace phasor
