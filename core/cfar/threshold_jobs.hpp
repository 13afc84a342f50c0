#pragma once

#include "core/cfar/rule.hpp"
#include "core/device/tiling.hpp"

namespace phasor::cfar {

/// Every cell's threshold and decision, for any rule.
template <class T>
struct ThresholdJob {
    Tiling<T> tiling;
    Rule rule;
    float* out;
    std::uint8_t* mask;

    [[nodiscard]] std::size_t scratch_floats() const { return tiling.floats(); }

    template <class Team>
    PHASOR_PORTABLE void operator()(const Team& team, Pixel place, float* copy) const {
        const Region region = tiling.load(team, place, copy);
        team.for_each_group(region.shape, [&](int row, int column) {
            store(copy, region, {row, column}, thresholds_of<Team::lanes>(tiling.around(copy, row, column), rule));
        });
    }

    template <int lanes>
    PHASOR_PORTABLE void store(const float* copy, const Region& region, Pixel cell,
                               const Lanes<double, lanes>& thresholds) const {
        const std::size_t first =
            tiling.map.shape.index(region.first.row + cell.row, region.first.column + cell.column);
        const float* powers = tiling.around(copy, cell.row, cell.column).centre;
        float* levels = out + first;
        std::uint8_t* found = mask + first;
        const auto write = [&](int lane) {
            levels[lane] = static_cast<float>(thresholds[lane]);
            found[lane] = powers[lane] > thresholds[lane] ? 1 : 0;
        };
        if (const int room = region.shape.columns - cell.column; room >= lanes) {
            for_lanes<lanes>(write);
        } else {
            for (int lane = 0; lane < room; ++lane) {
                write(lane);
            }
        }
    }
};

/// OS with a window that is small enough to sort in registers, by Batcher's odd-even merge.
template <class T>
struct SortingJob : ThresholdJob<T> {
    static constexpr int most_cells = 32;
    static constexpr int half = most_cells / 2;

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
            // Powers order as their bits do, and NaN's come after all.
            Lanes<Lanes<unsigned, lanes>, most_cells> cells;
            PHASOR_UNROLL(32)
            for (int i = 0; i < most_cells; ++i) {
                for_lanes<lanes>([&](int lane) {
                    cells[i][lane] = i < used ? std::bit_cast<unsigned>(centre[offsets[i] + lane]) : ~0U;
                });
            }
            sort<0, half>(cells);
            sort<half, half>(cells);

            Lanes<int, lanes> index;
            Lanes<double, lanes> thresholds;
            for (int lane = 0; lane < lanes; ++lane) {
                const Factor factor = this->rule.factor(count_present(cells, lane));
                index[lane] = factor.rank - 1;
                thresholds[lane] = factor.alpha;
            }
            keep_side<half>(cells, index);
            for_lanes<lanes>([&](int lane) { thresholds[lane] *= std::bit_cast<float>(cells[0][lane]); });
            this->store(copy, region, {row, column}, thresholds);
        });
    }

    template <class Cells>
    PHASOR_PORTABLE static int count_present(const Cells& cells, int lane) {
        constexpr unsigned infinity = 0x7f800000U;
        if (greater(cells[half - 1][lane], cells[most_cells - 1][lane]) <= infinity) {
            return most_cells;
        }
        int count = 0;
        PHASOR_UNROLL(32)
        for (int i = 0; i < most_cells; ++i) {
            count += cells[i][lane] <= infinity ? 1 : 0;
        }
        return count;
    }

    /// Of two sorted halves, leaves the cell with this index first: a bitonic merge that follows only its side.
    template <int count, class Cells, int lanes>
    PHASOR_PORTABLE static void keep_side(Cells& cells, const Lanes<int, lanes>& index) {
        PHASOR_UNROLL(16)
        for (int i = 0; i < count; ++i) {
            for_lanes<lanes>([&](int lane) {
                const unsigned own = cells[i][lane];
                const unsigned other = cells[count == half ? most_cells - 1 - i : i + count][lane];
                cells[i][lane] = (index[lane] & count) != 0 ? greater(own, other) : lesser(own, other);
            });
        }
        if constexpr (count > 1) {
            keep_side<count / 2>(cells, index);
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
    PHASOR_PORTABLE static void order(Lanes<unsigned, lanes>& low, Lanes<unsigned, lanes>& high) {
        for_lanes<lanes>([&](int lane) {
            const unsigned a = low[lane];
            const unsigned b = high[lane];
            low[lane] = lesser(a, b);
            high[lane] = greater(a, b);
        });
    }
};

} // namespace phasor::cfar
