#pragma once
// Nearly all cells are far below their threshold. A cheap screen dismisses those, and only the rest are judged
// exactly, by is_detected. A screen may be unsure, but never wrong.

#include "core/cfar/rule.hpp"
#include "core/device/tiling.hpp"

namespace phasor::cfar {

template <class T>
struct MaskJob {
    Tiling<T> tiling;
    Rule rule;
    std::uint8_t* mask;

    /// Covers the rounding of a screen's sums.
    static constexpr float slack = 1.001F;

    /// Writes the mask for one wide group. `found` has 1 for the cells that are surely detected, and `unsure` for
    /// those that the screen could not decide.
    template <class Team, class Flags>
    PHASOR_PORTABLE void judge(const float* copy, const Region& region, Pixel cell, const Flags& found,
                               const Flags& unsure) const {
        constexpr int pitch = Team::pitch;
        std::uint8_t* out =
            mask + tiling.map.shape.index(region.first.row + cell.row, region.first.column + cell.column);
        const int room = region.shape.columns - cell.column;
        if (room > (Team::wide_lanes - 1) * pitch && !any_of(unsure)) {
            for_lanes<Team::wide_lanes>([&](int lane) { out[lane * pitch] = static_cast<std::uint8_t>(found[lane]); });
            return;
        }
        unsigned doubts = 0;
        for (int lane = 0; lane < Team::wide_lanes; ++lane) {
            if (lane * pitch < room) {
                out[lane * pitch] = static_cast<std::uint8_t>(found[lane]);
                doubts |= static_cast<unsigned>(unsure[lane]) << lane;
            }
        }
        for (int offset = 0; doubts != 0; doubts /= 2, offset += pitch) {
            if (doubts % 2 == 1) {
                out[offset] = is_detected(tiling.around(copy, cell.row, cell.column + offset), rule) ? 1 : 0;
            }
        }
    }

    template <int lanes>
    PHASOR_PORTABLE static bool any_of(const Lanes<int, lanes>& flags) {
        int any = 0;
        PHASOR_ROLLED_ON_CPU
        for (int lane = 0; lane < lanes; ++lane) {
            any |= flags[lane];
        }
        return any != 0;
    }
};

/// OS: a cell is dismissed once too many reference cells are above its own power over alpha. `width` neighbours in a
/// row are screened at once, by the strongest of them and the reference cells that they share. The few that are left
/// are listed, so that they keep no other lane waiting.
template <class T, int width>
struct RankedMaskJob : MaskJob<T> {
    static constexpr bool is_lean = true;

    [[nodiscard]] std::size_t scratch_floats() const {
        return this->tiling.floats() + 1 + this->tiling.tile.size() / width;
    }

    template <int lanes, int pitch>
    struct Screen {
        Lanes<float, lanes> limit;
        Lanes<float, lanes> above;
        Lanes<int, lanes> unsure;
        float spare; ///< reference cells that may be above the limit

        template <int cells>
        PHASOR_PORTABLE void count(const float* next, int step) {
            PHASOR_UNROLL(8)
            for (int i = 0; i < cells; ++i, next += step) {
                for_lanes<lanes>([&](int lane) { above[lane] += next[lane * pitch] > limit[lane] ? 1.0F : 0.0F; });
            }
        }

        PHASOR_PORTABLE bool any_left() {
            const float most = spare;
            for_lanes<lanes>([&](int lane) { unsure[lane] = above[lane] <= most ? 1 : 0; });
            return MaskJob<T>::any_of(unsure);
        }

        /// Returns false once all lanes are dismissed.
        PHASOR_PORTABLE bool count_run(const float* next, int step, int length) {
            constexpr int singly = lanes == 1 ? 4 : 8; // GCC does not vectorise a count of four
            PHASOR_UNROLL(1)
            for (int i = 0; i < length % singly; ++i, next += step) {
                count<1>(next, step);
            }
            if (length % 8 >= singly) {
                count<4>(next, step);
                next += 4 * step;
            }
            PHASOR_UNROLL(1)
            for (int left = length / 8; left > 0; --left, next += 8 * step) {
                count<8>(next, step);
                if (!any_left()) {
                    return false;
                }
            }
            return length >= 8 || any_left();
        }
    };

    /// 1 for each lane in which one of `group` cells around its centre may be detected.
    template <int lanes, int pitch, int group>
    [[nodiscard]] PHASOR_PORTABLE Lanes<int, lanes> doubts_at(TileCells cells) const {
        const Rule& rule = this->rule;
        Screen<lanes, pitch> screen;
        screen.spare = static_cast<float>(rule.stencil.cells() - rule.whole.rank);
        const float ratio = this->slack / rule.least_alpha;
        Lanes<float, lanes> strongest{};
        PHASOR_UNROLL(8)
        for (int offset = -(group / 2); offset <= group / 2; ++offset) {
            for_lanes<lanes>(
                [&](int lane) { strongest[lane] = greater(strongest[lane], cells(0, offset, lane * pitch)); });
        }
        for_lanes<lanes>([&](int lane) {
            const float power = strongest[lane];
            screen.limit[lane] = power * ratio;
            screen.above[lane] = power > 0 ? 0 : screen.spare + 1;
        });
        rule.stencil.shared_by(group).for_each_run([&](const Run& run) {
            return screen.count_run(cells.centre + run.first.row * cells.stride + run.first.column,
                                    group > 1 ? 1 : run.step.row * cells.stride + run.step.column, run.length);
        });
        return screen.unsure;
    }

    template <class Team>
    PHASOR_PORTABLE void operator()(const Team& team, Pixel place, float* copy) const {
        const Tiling<T>& tiling = this->tiling;
        int* count = reinterpret_cast<int*>(copy + tiling.floats());
        int* doubts = count + 1;
        team.for_each({1, 1}, [&](int, int) { *count = 0; });
        const Region region = tiling.load(team, place, copy);
        const Shape map = tiling.map.shape;
        std::uint8_t* mask = this->mask + map.index(region.first.row, region.first.column);

        team.for_each(region.shape, [=](int row, int column) { (mask + map.index(row, 0))[column] = 0; });

        constexpr int lanes = width == 1 ? Team::wide_lanes : Team::lanes;
        const auto screen = [&](int row, int group) {
            const auto unsure =
                doubts_at<lanes, Team::pitch, width>(tiling.around(copy, row, group * width + width / 2));
            if (!this->any_of(unsure)) {
                return;
            }
            PHASOR_UNROLL(4)
            for (int lane = 0; lane < lanes; ++lane) {
                if (const int column = (group + lane * Team::pitch) * width;
                    unsure[lane] != 0 && column < region.shape.columns) {
                    doubts[atomic_add(*count, 1)] = row << 16 | column;
                }
            }
        };
        if constexpr (width == 1) {
            team.for_each_wide_group(region.shape, screen);
        } else {
            team.for_each_group({region.shape.rows, divide_up(region.shape.columns, width)}, screen);
        }

        constexpr int batch = 32;
        const int listed = *count * width;
        team.for_each({divide_up(listed, batch), batch}, [&](int round, int slot) {
            if (const int index = round * batch + slot; index < listed) {
                const Pixel cell{doubts[index / width] >> 16, (doubts[index / width] & 0xFFFF) + index % width};
                const TileCells cells = tiling.around(copy, cell.row, cell.column);
                if (cell.column < region.shape.columns && (width == 1 || doubts_at<1, 1, 1>(cells)[0] != 0) &&
                    is_detected(cells, this->rule)) {
                    mask[map.index(cell.row, cell.column)] = 1;
                }
            }
        });
    }
};

/// CA, GO and SO: the window is summed in float, first down the columns. A missing cell makes that NaN, and so unsure.
template <class T>
struct MeanMaskJob : MaskJob<T> {
    static constexpr int band_rows = 16;

    [[nodiscard]] PHASOR_PORTABLE int band_floats() const {
        return band_rows * this->tiling.padded().columns + Tiling<T>::overrun;
    }
    [[nodiscard]] std::size_t scratch_floats() const { return this->tiling.floats() + 2 * band_floats(); }

    template <int pitch, int lanes>
    PHASOR_PORTABLE static void add(Lanes<float, lanes>& sum, const float* first, int step, int count) {
        PHASOR_UNROLL(4)
        for (int i = 0; i < count; ++i, first += step) {
            for_lanes<lanes>([&](int lane) { sum[lane] += first[lane * pitch]; });
        }
    }

    /// Two runs in one loop: `count` cells up from `low` and as many down from `high`.
    template <int pitch, int lanes>
    PHASOR_PORTABLE static void add_both(Lanes<float, lanes>& low_sum, const float* low, Lanes<float, lanes>& high_sum,
                                         const float* high, int step, int count) {
        PHASOR_UNROLL(4)
        for (int i = 0; i < count; ++i, low += step, high -= step) {
            for_lanes<lanes>([&](int lane) {
                low_sum[lane] += low[lane * pitch];
                high_sum[lane] += high[lane * pitch];
            });
        }
    }

    /// The factors turn a window's sum into its threshold, and into the least that any threshold can be.
    template <int pitch, int lanes>
    PHASOR_PORTABLE void decide(TileCells cells, const Lanes<float, lanes>& near, const Lanes<float, lanes>& far,
                                float per_sum, float least_per_sum, Lanes<int, lanes>& found,
                                Lanes<int, lanes>& unsure) const {
        const Kind kind = this->rule.kind;
        for_lanes<lanes>([&](int lane) {
            const float both = near[lane] + far[lane];
            const float half = kind == Kind::go ? greater(near[lane], far[lane]) : lesser(near[lane], far[lane]);
            const float sum = kind == Kind::ca || std::isnan(both) ? both : 2 * half;
            const float power = cells(0, 0, lane * pitch);
            found[lane] = power > per_sum * sum * this->slack ? 1 : 0;
            // At an edge one half is missing, and the other still gives a floor.
            const float floor =
                std::isnan(both) ? least_per_sum * (std::isnan(near[lane]) ? far[lane] : near[lane]) : per_sum * sum;
            unsure[lane] = (power > 0 ? 1 : 0) & (power * this->slack < floor ? 0 : 1) & (1 - found[lane]);
        });
    }

    template <class Team>
    PHASOR_PORTABLE void operator()(const Team& team, Pixel place, float* copy) const {
        constexpr int lanes = Team::wide_lanes;
        constexpr int pitch = Team::pitch;
        const Rule& rule = this->rule;
        const auto [guard, reach, spacing, wraps] = rule.stencil;
        const Region region = this->tiling.load(team, place, copy);
        const Pixel halo = this->tiling.halo;
        const int stride = this->tiling.padded().columns;
        const int down = spacing.row * stride;
        const int across = spacing.column;
        const Pixel inside = guard;
        const Pixel depth{reach.row - guard.row, reach.column - guard.column};
        const float per_sum = static_cast<float>(rule.whole.alpha) / static_cast<float>(rule.stencil.cells());
        const float least_per_sum = rule.least_alpha / static_cast<float>(rule.stencil.cells());
        // Each column's sum over all the window's rows, and over those outside the guard.
        float* all_rows = copy + this->tiling.floats();
        float* outer_rows = all_rows + band_floats();

        for (int band = 0; band < region.shape.rows; band += band_rows) {
            const int rows = lesser(band_rows, region.shape.rows - band);
            team.for_each_wide_group({1, rows * stride}, [&](int, int index) {
                const float* bottom = copy + band * stride + index;
                Lanes<float, lanes> sum{};
                add_both<pitch>(sum, bottom, sum, bottom + 2 * halo.row * stride, down, depth.row);
                for_lanes<lanes>([&](int lane) { outer_rows[index + lane * pitch] = sum[lane]; });
                add<pitch>(sum, bottom + depth.row * down, down, 2 * inside.row + 1);
                for_lanes<lanes>([&](int lane) { all_rows[index + lane * pitch] = sum[lane]; });
            });
            team.for_each_wide_group({rows, region.shape.columns}, [&](int row, int column) {
                const TileCells cells = this->tiling.around(copy, band + row, column);
                const int middle = row * stride + column + halo.column;
                Lanes<float, lanes> near{};
                Lanes<float, lanes> far{};
                add_both<pitch>(near, all_rows + middle - halo.column, far, all_rows + middle + halo.column, across,
                                depth.column);
                if (depth.row > 0) {
                    const int beside = inside.column * across;
                    add_both<pitch>(near, outer_rows + middle - beside, far, outer_rows + middle + beside, across,
                                    inside.column);
                    if (rule.kind == Kind::ca) {
                        add<pitch>(near, outer_rows + middle, 0, 1);
                    } else {
                        add_both<pitch>(near, cells.centre - halo.row * stride, far, cells.centre + halo.row * stride,
                                        down, depth.row);
                    }
                }
                Lanes<int, lanes> found;
                Lanes<int, lanes> unsure;
                decide<pitch>(cells, near, far, per_sum, least_per_sum, found, unsure);
                this->template judge<Team>(copy, region, {band + row, column}, found, unsure);
            });
        }
    }
};

} // namespace phasor::cfar
