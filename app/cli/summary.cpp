#include "app/cli/summary.hpp"

#include <fmt/format.h>

namespace phasor::cli {

std::string summary(const Result& result) {
    std::string text;
    const auto line = [&](std::string_view label, std::string_view value) {
        text += fmt::format("{:20}{}\n", label, value);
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
    return text;
}

} // namespace phasor::cli
