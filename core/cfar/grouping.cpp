#include "core/cfar/grouping.hpp"

#include "core/base/decibels.hpp"

#include <numeric>

namespace phasor::cfar {
namespace {

/// For each cell, the strongest of its group.
std::vector<std::size_t> find_leaders(const DetectionSet& set, const Grouping& grouping, const Progress& progress) {
    const std::vector<Detection>& cells = set.cells();
    std::vector<std::size_t> leaders(cells.size());
    std::iota(leaders.begin(), leaders.end(), 0);
    const auto leader_of = [&](std::size_t cell) {
        while (leaders[cell] != cell) {
            cell = leaders[cell] = leaders[leaders[cell]];
        }
        return cell;
    };
    const auto weaker = [&](std::size_t a, std::size_t b) {
        return std::pair(cells[a].power, b) < std::pair(cells[b].power, a);
    };
    for (std::size_t cell = 0; cell < cells.size(); ++cell) {
        set.for_each_near(cells[cell].cell, {grouping.reach, grouping.reach}, [&](std::size_t other) {
            if (grouping.splits_at_peaks) {
                leaders[cell] = std::max(leaders[cell], other, weaker);
            } else {
                const auto [low, high] = std::minmax({leader_of(cell), leader_of(other)}, weaker);
                leaders[low] = high;
            }
        });
        progress.throw_if_cancelled();
    }
    for (std::size_t cell = 0; cell < cells.size(); ++cell) {
        leaders[cell] = leader_of(cell);
    }
    return leaders;
}

std::vector<Target> collect(const DetectionSet& set, const std::vector<std::size_t>& leaders) {
    struct Box {
        Pixel low;
        Pixel high;
        int cells = 0;
    };
    std::vector<Box> boxes(leaders.size());
    for (std::size_t index = 0; index < leaders.size(); ++index) {
        const Pixel peak = set.cells()[leaders[index]].cell;
        const Pixel cell = set.cells()[index].cell;
        const Pixel offset{set.rows_between(peak.row, cell.row), cell.column - peak.column};
        Box& box = boxes[leaders[index]];
        box = {{lesser(box.low.row, offset.row), lesser(box.low.column, offset.column)},
               {greater(box.high.row, offset.row), greater(box.high.column, offset.column)},
               box.cells + 1};
    }
    std::vector<Target> targets;
    for (std::size_t index = 0; index < boxes.size(); ++index) {
        if (const Box& box = boxes[index]; box.cells > 0) {
            targets.push_back({.peak = index,
                               .cells = box.cells,
                               .extent = {lesser(box.high.row - box.low.row + 1, set.map().rows),
                                          box.high.column - box.low.column + 1}});
        }
    }
    return targets;
}

/// The top of the parabola through three levels in decibels; zero unless the middle one is a peak.
double peak_offset(double before, double middle, double after) {
    return before < middle && after <= middle && lesser(before, after) > silence_db
               ? (after - before) / (2 * (2 * middle - before - after))
               : 0;
}

constexpr int reach = 3;
using Line = std::array<double, 2 * reach + 1>;

/// From the middle of a line of levels, up to the nearest peak.
double climb(const Line& levels) {
    int top = reach;
    for (const int step : {-1, 1}) {
        while (std::abs(top + step - reach) < reach && levels.at(top + step) > levels.at(top)) {
            top += step;
        }
    }
    return top - reach + peak_offset(levels.at(top - 1), levels.at(top), levels.at(top + 1));
}

} // namespace

std::vector<Target> group_targets(const DetectionSet& set, const Grouping& grouping, const Raster& map,
                                  Detector& detector, const Design& noise_meter, const Progress& progress) {
    std::vector<Target> targets = collect(set, find_leaders(set, grouping, progress));
    const Shape shape = set.map();
    std::vector<Pixel> peaks;
    std::vector<Pixel> around; // for each: the cells before and after it, and then a Line down its column
    for (const Target& target : targets) {
        const auto [row, column] = peaks.emplace_back(set.cells()[target.peak].cell);
        around.insert(around.end(), {{row, greater(column - 1, 0)}, {row, lesser(column + 1, shape.columns - 1)}});
        for (int y = row - reach; y <= row + reach; ++y) {
            around.push_back(
                {set.wraps() ? wrapped(y % shape.rows, shape.rows) : clamped(y, 0, shape.rows - 1), column});
        }
    }
    const std::vector<double> noise = detector.thresholds_at(noise_meter, peaks);
    const std::vector<double> levels = map.values_at(around);
    for (std::size_t index = 0; index < targets.size(); ++index) {
        const auto [row, column] = peaks[index];
        const std::size_t first = index * (2 + Line().size());
        Target& target = targets[index];
        target.power_db = levels[first + 2 + reach];
        target.snr_db = target.power_db - decibels(noise[index]);
        const bool has_both_sides = column > 0 && column + 1 < shape.columns;
        target.column = column + (has_both_sides ? peak_offset(levels[first], target.power_db, levels[first + 1]) : 0);
        Line line;
        for (std::size_t step = 0; step < line.size(); ++step) {
            const bool exists = set.wraps() || shape.holds(row - reach + static_cast<int>(step), column);
            const float scale = grouping.row_scales.empty() ? 1 : grouping.row_scales[around[first + 2 + step].row];
            line.at(step) = exists ? levels[first + 2 + step] - decibels(scale) : NAN;
        }
        // Only a lobe that stands well above the noise can be followed away from its strongest cell.
        target.row =
            row + (target.snr_db > 16 ? climb(line) : peak_offset(line[reach - 1], line[reach], line[reach + 1]));
        target.row -= shape.rows * std::floor((target.row + 0.5) / shape.rows);
    }
    std::ranges::sort(targets, {}, [](const Target& target) { return std::pair(-target.power_db, target.peak); });
    return targets;
}

} // namespace phasor::cfar
