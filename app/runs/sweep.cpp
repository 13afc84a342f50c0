#include "app/runs/sweep.hpp"

#include "app/runs/chain.hpp"
#include "app/runs/repeated_run.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iomanip>
#include <sstream>

namespace phasor {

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
    if (sweep.shape().size() > most_sweep_points) {
        throw UsageError(
            fmt::format("the sweep has {} points; it may have {}", sweep.shape().size(), most_sweep_points));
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
               const std::function<void(const SweepPoint&)>& finished, const Ranks& ranks) {
    const auto engine = find_engine(sweep.recipe.engine).make();
    for (auto index = static_cast<std::size_t>(ranks.index()); index < sweep.shape().size(); index += ranks.count()) {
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

std::vector<SweepPoint> gathered(const std::vector<SweepPoint>& points, Ranks& ranks) {
    std::ostringstream mine;
    for (const auto& [place, metrics, failure] : points) {
        mine << place.row << ' ' << place.column << ' ' << std::quoted(failure) << metrics.size() << ' ';
        for (const Metric& metric : metrics) {
            mine << std::quoted(metric.name) << std::bit_cast<std::uint64_t>(metric.value) << ' ';
        }
    }
    std::vector<SweepPoint> all;
    for (const std::string& text : ranks.exchange(mine.str())) {
        std::istringstream theirs(text);
        std::size_t count = 0;
        for (SweepPoint point;
             theirs >> point.place.row >> point.place.column >> std::quoted(point.failure) >> count;) {
            point.metrics.resize(count);
            for (std::uint64_t bits = 0; Metric & metric : point.metrics) {
                theirs >> std::quoted(metric.name) >> bits;
                metric.value = std::bit_cast<double>(bits);
            }
            all.push_back(point);
        }
    }
    std::ranges::sort(all, {}, [](const SweepPoint& point) { return std::pair(point.place.row, point.place.column); });
    return all;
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
