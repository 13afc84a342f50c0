#include "core/cfar/report.hpp"

#include <fmt/format.h>

namespace phasor::cfar {
namespace {

struct Score {
    std::vector<bool> is_true; ///< for each detected cell
    Markers missed{"missed", Markers::Tone::absent};
    std::size_t target_cells = 0;
};

Score score(const DetectionSet& set, const Truth& truth) {
    Score found{std::vector<bool>(set.cells().size())};
    const Pixel lobe = truth.main_lobe;
    for (const TrueTarget& target : truth.targets) {
        const Pixel cell{static_cast<int>(std::lround(target.row)), static_cast<int>(std::lround(target.column))};
        bool hit = false;
        set.for_each_near(cell, {lesser(lobe.row, 1), lesser(lobe.column, 1)}, [&](std::size_t) { hit = true; });
        set.for_each_near(cell, lobe, [&](std::size_t index) { found.is_true[index] = true; });
        if (!hit) {
            found.missed.points.push_back({target.column, target.row});
        }
        found.target_cells += Shape{lesser(2 * lobe.row + 1, set.map().rows), 2 * lobe.column + 1}.size();
    }
    return found;
}

/// With Wilson's 95% interval. Alarms that come in clumps count as fewer trials.
void add_measured_pfa(Result& result, double requested, double alarms, double clumps, double cells) {
    constexpr double z = 1.96;
    const double pfa = alarms / cells;
    const double trials = clumps > 0 ? cells * clumps / greater(alarms, clumps) : cells;
    const double middle = (pfa + z * z / (2 * trials)) / (1 + z * z / trials);
    const double half = z * std::sqrt(pfa * (1 - pfa) / trials + z * z / (4 * trials * trials)) / (1 + z * z / trials);
    const auto share = [](std::string name, std::string label, double value) {
        return Metric{std::move(name), std::move(label), value, fmt::format("{:.2e}", value)};
    };
    result.metrics.insert(result.metrics.end(), {share("requested_pfa", "Pfa requested", requested),
                                                 share("measured_pfa", "Pfa measured", pfa),
                                                 share("pfa_low", "Pfa, 95% from", alarms > 0 ? middle - half : 0),
                                                 share("pfa_high", "Pfa, 95% to", middle + half)});
    result.headline = alarms > 0 ? fmt::format("Pfa {:.1e}", pfa) : "no false alarm";
}

/// The column for an axis that has a unit of its own.
std::optional<Table::Heading> heading_for(const PlainAxis& axis, bool is_x) {
    if (axis.unit == PlainFrame().x.unit || axis.unit == "cells") {
        return std::nullopt;
    }
    const std::map<std::string, std::string> names{{"Range m", "range_m"},
                                                   {"Range rate m/s", "range_rate_mps"},
                                                   {"Doppler Hz", "doppler_hz"},
                                                   {"Doppler bins", "doppler_bin"}};
    const auto known = names.find(axis.name + " " + axis.unit);
    return Table::Heading{known != names.end() ? known->second
                          : is_x               ? "x"
                                               : "y",
                          axis.name + "\n" + axis.unit, axis.decimals()};
}

Table make_table(const PlainFrame& frame, const std::vector<Target>& targets, const std::optional<Score>& scored) {
    Table table{
        .name = "targets",
        .caption =
            "The strongest first. Positions are interpolated; SNR is the peak over the mean noise, estimated from "
            "the upper quartile of the reference cells",
        .frame = frame,
        .columns = {{"row", "Row"}, {"column", "Column"}}};
    const auto x = heading_for(frame.x, true);
    const auto y = heading_for(frame.y, false);
    for (const auto& heading : {x, y}) {
        if (heading) {
            table.columns.push_back(*heading);
        }
    }
    table.columns.insert(table.columns.end(), {{"power_db", "Power\ndB", 1},
                                               {"snr_db", "SNR\ndB", 1},
                                               {"cells", "Cells", 0},
                                               {"extent_rows", "Extent\nrows", 0},
                                               {"extent_columns", "Extent\ncolumns", 0}});
    if (scored) {
        table.columns.push_back({"verdict", "Verdict"});
    }
    for (const Target& target : targets) {
        std::vector<Value>& row = table.rows.emplace_back();
        row.reserve(table.columns.size());
        row.insert(row.end(), {target.row, target.column});
        if (x) {
            row.emplace_back(frame.x.at(target.column));
        }
        if (y) {
            row.emplace_back(frame.y.at(target.row));
        }
        row.insert(row.end(), {target.power_db, target.snr_db, 1.0 * target.cells, 1.0 * target.extent.rows,
                               1.0 * target.extent.columns});
        if (scored) {
            row.emplace_back(scored->is_true[target.peak] ? "hit" : "false alarm");
        }
    }
    return table;
}

} // namespace

void report_targets(Result& result, const Request& request, const DetectionSet& set, const std::vector<Target>& targets,
                    const std::optional<Truth>& truth) {
    const auto scored = truth ? std::optional(score(set, *truth)) : std::nullopt;
    Markers found{scored ? "hit" : "detected", scored ? Markers::Tone::good : Markers::Tone::neutral};
    Markers alarms{"false", Markers::Tone::bad};
    for (const Target& target : targets) {
        (!scored || scored->is_true[target.peak] ? found : alarms).points.push_back({target.column, target.row});
    }
    const Layer& map = result.layers.front();
    result.table = std::make_shared<const Table>(make_table(std::get<PlainFrame>(map.frame), targets, scored));
    result.metrics.push_back(count_metric("target_count", "Targets", targets.size()));
    result.headline = format_count(targets.size()) + (targets.size() == 1 ? " target" : " targets");

    const Stencil& stencil = request.stencil;
    Overlay overlay{
        .cursor_boxes = {stencil.halo(),
                         {stencil.guard.row * stencil.spacing.row, stencil.guard.column * stencil.spacing.column}}};
    overlay.markers = {found, alarms};
    if (scored && truth) {
        const std::size_t missed = scored->missed.points.size();
        result.metrics.insert(result.metrics.end(),
                              {count_metric("hits", "Hits", truth->targets.size() - missed),
                               count_metric("misses", "Misses", missed),
                               count_metric("false_alarms", "False alarms", alarms.points.size())});
        if (map.statistics.count > scored->target_cells) {
            add_measured_pfa(result, request.pfa, static_cast<double>(std::ranges::count(scored->is_true, false)),
                             static_cast<double>(alarms.points.size()),
                             static_cast<double>(map.statistics.count - scored->target_cells));
        }
        overlay.markers.push_back(scored->missed);
    }
    const auto shared = std::make_shared<const Overlay>(std::move(overlay));
    for (const char* name : {"map", "threshold"}) {
        result.layer(name).overlay = shared;
    }
}

} // namespace phasor::cfar
