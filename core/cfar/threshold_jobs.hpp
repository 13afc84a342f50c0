#pragma once

#include "core/base/tiling.hpp"
#include "core/cfar/rule.hpp"

namespace phasor::cfar {

/// Every cell's threshold, for any rule.
template <class T>
struct ThresholdJob {
    Tiling<T> tiling;
    Rule rule;
    float* out;

    [[nodiscard]] std::size_t scratch_floats() const { return tiling.floats(); }

    template <class Team>
    PHASOR_PORTABLE void operator()(const Team& team, Pixel place, float* copy) const {
        const Region region = tiling.load(team, place, copy);
        team.for_each_group(region.shape, [&](int row, int column) {
            store(region, {row, column}, thresholds_of<Team::lanes>(tiling.around(copy, row, column), rule));
        });
    }

    template <int lanes>
    PHASOR_PORTABLE void store(const Region& region, Pixel cell, const Lanes<double, lanes>& thresholds) const {
        float* first = out + tiling.map.shape.index(region.first.row + cell.row, region.first.column + cell.column);
        for (int lane = 0; lane < lesser(lanes, region.shape.columns - cell.column); ++lane) {
            first[lane] = static_cast<float>(thresholds[lane]);
        }
    }
};

/// OS with a window that is small enough to sort in registers, by Batcher's odd-even merge.
template <class T>
struct SortingJob : ThresholdJob<T> {
    static constexpr int most_cells = 32;

    Lanes<int, most_cells> offsets{}; ///< in a tile's copy

    explicit SortingJob(const ThresholdJob<T>& job) : ThresholdJob<T>(job) {
        int count = 0;
        job.rule.stencil.for_each_cell(
            [&](int row, int column) { offsets[count++] = row * job.tiling.padded().columns + column; });
    }

    template <class Team>
    PHASOR_PORTABLE void operator()(const Team& team, Pixel place, float* copy) const {
        constexpr int lanes = Team::lanes;
        const Region region = this->tiling.load(team, place, copy);
        const int used = this->rule.stencil.cells();
        team.for_each_group(region.shape, [&](int row, int column) {
            const float* centre = this->tiling.around(copy, row, column).centre;
            Lanes<Lanes<float, lanes>, most_cells> cells;
            Lanes<int, lanes> count{};
            PHASOR_UNROLL(32)
            for (int i = 0; i < most_cells; ++i) {
                for_lanes<lanes>([&](int lane) {
                    const float cell = centre[offsets[i] + lane];
                    const bool present = i < used && !std::isnan(cell);
                    cells[i][lane] = present ? cell : std::numeric_limits<float>::infinity();
                    count[lane] += present ? 1 : 0;
                });
            }
            sort<0, most_cells>(cells);
            Lanes<double, lanes> thresholds;
            for (int lane = 0; lane < lanes; ++lane) {
                const Factor factor = this->rule.factor(count[lane]);
                thresholds[lane] = factor.alpha * pick<0, most_cells>(cells, lane, factor.rank - 1);
            }
            this->store(region, {row, column}, thresholds);
        });
    }

    /// By a tree of choices, since registers cannot be indexed.
    template <int first, int count, class Cells>
    PHASOR_PORTABLE static float pick(const Cells& cells, int lane, int index) {
        if constexpr (count == 1) {
            return cells[first][lane];
        } else {
            const float low = pick<first, count / 2>(cells, lane, index);
            const float high = pick<first + count / 2, count / 2>(cells, lane, index);
            return (index & count / 2) != 0 ? high : low;
        }
    }

    template <int first, int count, class Cells>
    PHASOR_PORTABLE static void sort(Cells& cells) {
        if constexpr (count > 1) {
            sort<first, count / 2>(cells);
            sort<first + count / 2, count / 2>(cells);
            merge<first, count, 1>(cells);
        }
    }

    template <int first, int count, int gap, class Cells>
    PHASOR_PORTABLE static void merge(Cells& cells) {
        if constexpr (2 * gap < count) {
            merge<first, count, 2 * gap>(cells);
            merge<first + gap, count, 2 * gap>(cells);
            PHASOR_UNROLL(16)
            for (int i = first + gap; i < first + count - gap; i += 2 * gap) {
                order(cells[i], cells[i + gap]);
            }
        } else {
            order(cells[first], cells[first + gap]);
        }
    }

    template <int lanes>
    PHASOR_PORTABLE static void order(Lanes<float, lanes>& low, Lanes<float, lanes>& high) {
        for_lanes<lanes>([&](int lane) { // as whole numbers, which order the same and need no care for NaN
            const auto a = std::bit_cast<int>(low[lane]);
            const auto b = std::bit_cast<int>(high[lane]);
            low[lane] = std::bit_cast<float>(lesser(a, b));
            high[lane] = std::bit_cast<float>(greater(a, b));
        });
    }
};

} // namespace phasor::cfar
