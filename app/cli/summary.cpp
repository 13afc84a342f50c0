#include "app/cli/summary.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace phasor::cli {

std::string summary(const Table& table) {
    constexpr std::size_t most_rows = 25;
    const std::size_t rows = std::min(table.rows.size(), most_rows);
    std::vector<std::string> lines(rows + 1);
    for (std::size_t column = 0; column < table.columns.size(); ++column) {
        std::vector cells{table.columns[column].name};
        for (std::size_t row = 0; row < rows; ++row) {
            cells.push_back(table.text(row, column));
        }
        const std::size_t width = std::ranges::max(cells, {}, &std::string::size).size();
        for (std::size_t line = 0; line < lines.size(); ++line) {
            lines[line] += fmt::format("{:>{}}  ", cells[line], width);
        }
    }
    if (rows < table.rows.size()) {
        lines.push_back(fmt::format("and {} more; --out FILE.csv writes all", table.rows.size() - rows));
    }
    return fmt::format("\n{}\n{}\n", fmt::join(lines, "\n"), table.caption);
}

std::string summary(const Result& result) {
    std::string text;
    const auto line = [&](std::string_view label, std::string_view value) {
        text += value.empty() ? "" : fmt::format("{:20}{}\n", label, value);
    };
    line("Input", result.input_summary);
    line("Image", result.image_summary);
    line("Plan", result.plan_summary);
    for (const Metric& metric : result.metrics) {
        line(metric.label, metric.text);
    }

    const Timings& times = result.milliseconds;
    line("Compute", fmt::format("{} on {}", format_milliseconds(times.compute), result.device));
    for (const StageTime& stage : times.stages) {
        line("  " + stage.name, format_milliseconds(stage.milliseconds));
    }
    for (const auto& [label, time] : times.around_compute()) {
        line(label, format_milliseconds(time));
    }
    if (result.table && !result.table->rows.empty()) {
        text += summary(*result.table);
    }
    return text;
}

std::string summary(const Note& note) {
    std::string flags;
    for (const auto& [name, value] : note.remedy) {
        flags += fmt::format(" --{} {}", name, value);
    }
    return fmt::format("Note: {}{}{}\n", note.text, flags.empty() ? "" : ". Try", flags);
}

std::string summary(const Sweep& sweep, const SweepPoint& point) {
    const Recipe recipe = sweep.recipe_at(point.place);
    const SuggestedSweep& usual = find_engine(recipe.engine).description.suggested_sweep;
    std::string line;
    for (const SweepAxis& axis : sweep.axes) {
        line += fmt::format("{} {:<12}", axis.parameter, recipe.parameters.at(axis.parameter));
    }
    for (const Metric& metric : point.metrics) {
        if (metric.name == time_metric) {
            line += fmt::format("{:>10}", metric.text);
        } else if (metric.name == usual.metric || metric.name == usual.against) {
            line += fmt::format("   {}: {}", metric.label, metric.text);
        }
    }
    return line + point.failure + "\n";
}

} // namespace phasor::cli
