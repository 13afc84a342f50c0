#include "core/sar/engine/target_report.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace phasor::sar {
namespace {

using Axis = std::optional<LobeFigures> TargetResponse::*;

void add_means(Result& result, const std::vector<TargetResponse>& targets, Axis axis, const std::string& name,
               const PlainAxis& scale) {
    LobeFigures sum{};
    double count = 0;
    for (const TargetResponse& target : targets) {
        if (const auto& figures = target.*axis; figures && target.flaw.empty()) {
            sum = {sum.pslr_db + figures->pslr_db, sum.islr_db + figures->islr_db, sum.width + figures->width};
            ++count;
        }
    }
    if (count > 0) {
        const double resolution = sum.width / count * std::abs(scale.step);
        result.metrics.insert(result.metrics.end(), {{name + "_pslr_db", "Mean PSLR, " + name, sum.pslr_db / count,
                                                      fmt::format("{:.2f} dB", sum.pslr_db / count)},
                                                     {name + "_islr_db", "Mean ISLR, " + name, sum.islr_db / count,
                                                      fmt::format("{:.2f} dB", sum.islr_db / count)},
                                                     {name + "_resolution", "Resolution, " + name, resolution,
                                                      fmt::format("{:.4g} {}", resolution, scale.unit)}});
    }
}

bool meets_limits(const TargetResponse& target, const Settings& settings) {
    const auto meets = [&](const std::optional<LobeFigures>& figures) {
        return figures && figures->pslr_db <= settings.optional_number("pslr-limit").value_or(HUGE_VAL) &&
               figures->islr_db <= settings.optional_number("islr-limit").value_or(HUGE_VAL);
    };
    return target.flaw.empty() && meets(target.range) && meets(target.azimuth);
}

} // namespace

void report_targets(Result& result, const Settings& settings, const std::vector<TargetResponse>& targets,
                    const ImageOrigin& origin) {
    const bool has_limits = settings.optional_number("pslr-limit") || settings.optional_number("islr-limit");
    Table table{.name = "targets",
                .caption = measuring_convention(settings.optional_integer("chip")),
                .frame = result.layer("image").frame,
                .columns = {{"row", "Row"},
                            {"column", "Column"},
                            {"power_db", "Power\ndB"},
                            {"range.pslr_db", "Range\nPSLR, dB"},
                            {"range.islr_db", "Range\nISLR, dB"},
                            {"range.width_px", "Range\nwidth, px"},
                            {"azimuth.pslr_db", "Azimuth\nPSLR, dB"},
                            {"azimuth.islr_db", "Azimuth\nISLR, dB"},
                            {"azimuth.width_px", "Azimuth\nwidth, px"},
                            {"verdict", "Verdict"},
                            {"flaw", "Flaw"}}};
    Layer& image = result.layer("image");
    const PlainFrame frame = std::get<PlainFrame>(image.frame);
    const bool in_metres = frame.x.unit == "m" && frame.y.unit == "m";
    if (in_metres) {
        table.columns.insert(
            table.columns.end(),
            {{"range.position_m", "Range\nm"}, {"azimuth.position_m", "Azimuth\nm"}, {"focus", "Focus"}});
    }
    Markers passing{has_limits ? "pass" : "measured", has_limits ? Markers::Tone::good : Markers::Tone::neutral};
    Markers failing{"fail", Markers::Tone::bad};
    for (const TargetResponse& target : targets) {
        std::vector<Value>& row = table.rows.emplace_back(
            std::vector<Value>{target.row, target.column, target.power_db + origin.scale.decibels()});
        for (const auto& figures : {target.range, target.azimuth}) {
            const LobeFigures shown = figures.value_or(LobeFigures{NAN, NAN, NAN});
            row.insert(row.end(), {shown.pslr_db, shown.islr_db, shown.width});
        }
        const bool fails = has_limits && !meets_limits(target, settings);
        row.insert(row.end(), {fails ? "fail" : has_limits ? "pass" : "", target.flaw});
        if (in_metres) {
            const double range = frame.x.at(target.column);
            const double along_track = frame.y.at(target.row);
            const bool is_partial = origin.is_fully_focused && !origin.is_fully_focused(range, along_track);
            row.insert(row.end(), {range, along_track, is_partial ? "partial" : ""});
        }
        (fails ? failing : passing).points.push_back({target.column, target.row});
    }
    result.missed_a_limit = has_limits && (targets.empty() || !failing.points.empty());
    result.table = std::make_shared<const Table>(std::move(table));

    image.overlay = std::make_shared<const Overlay>(Overlay{{std::move(passing), std::move(failing)}});
    add_means(result, targets, &TargetResponse::range, "range", frame.x);
    add_means(result, targets, &TargetResponse::azimuth, "azimuth", frame.y);
    if (const auto range = result.metric("range_pslr_db"), azimuth = result.metric("azimuth_pslr_db");
        range && azimuth) {
        result.headline = fmt::format("PSLR {:.1f} dB", greater(*range, *azimuth));
    } else if (settings.integer("targets") > 0) {
        result.headline = "no point target";
    }
}

} // namespace phasor::sar
