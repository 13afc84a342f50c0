#include "core/cfar/grouping.hpp"

#include <numeric>

namespace phasor::cfar {
namespace {

/// For each cell, the strongest of its group.
std::vector<std::size_t> find_leaders(const DetectionSet& set, Grouping grouping, const Progress& progress) {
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
    return before < middle && after <= middle && std::isfinite(middle)
               ? (after - before) / (2 * (2 * middle - before - after))
               : 0;
}

} // namespace

std::vector<Target> group_targets(const DetectionSet& set, Grouping grouping, const Raster& map, Detector& detector,
                                  const Design& noise_meter, const Progress& progress) {
    std::vector<Target> targets = collect(set, find_leaders(set, grouping, progress));
    std::vector<Pixel> peaks;
    std::vector<Pixel> neighbours;
    for (const Target& target : targets) {
        const Pixel peak = peaks.emplace_back(set.cells()[target.peak].cell);
        for (const Pixel step : {Pixel{-1, 0}, {1, 0}, {0, -1}, {0, 1}}) {
            const int row =
                set.wraps() ? wrapped((peak.row + step.row) % set.map().rows, set.map().rows) : peak.row + step.row;
            // At an edge both sides read the same cell, which leaves the peak where it is.
            const Pixel mirror{peak.row - step.row, peak.column - step.column};
            neighbours.push_back(set.map().holds(row, peak.column + step.column) ? Pixel{row, peak.column + step.column}
                                 : set.map().holds(mirror.row, mirror.column)    ? mirror
                                                                                 : peak);
        }
    }
    const std::vector<double> noise = detector.thresholds_at(noise_meter, peaks);
    const std::vector<double> levels = map.values_at(neighbours);
    for (std::size_t index = 0; index < targets.size(); ++index) {
        Target& target = targets[index];
        const double* around = &levels[4 * index];
        target.power_db = 10 * std::log10(set.cells()[target.peak].power);
        target.snr_db = target.power_db - 10 * std::log10(noise[index]);
        target.row = peaks[index].row + peak_offset(around[0], target.power_db, around[1]);
        target.column = peaks[index].column + peak_offset(around[2], target.power_db, around[3]);
    }
    std::ranges::sort(targets, {}, [](const Target& target) { return std::pair(-target.power_db, target.peak); });
    return targets;
}

} // namespace phasor::cfar
