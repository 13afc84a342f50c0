#pragma once

#include "core/device/tiling.hpp"

namespace phasor::unwrap {

/// Sums some terms over a square around each pixel of a map. A Measure has:
///
///     static constexpr int terms;
///     static constexpr bool takes_largest;              // instead of the sum
///     Lanes<float, terms> at(TileCells around) const;   // may read the next row and the next column
///     void finish(int row, int column, TileCells around, Lanes<float, terms> sums) const;
///
/// The usual square, of three by three, has an instance of its own, whose loops unroll.
template <class Measure, bool is_usual>
struct BoxJob {
    static constexpr int terms = Measure::terms;

    Tiling<float> tiling;
    int radius;
    Measure measure;

    [[nodiscard]] PHASOR_PORTABLE int strip_floats() const {
        return tiling.tile.rows * tiling.padded().columns + Tiling<float>::overrun;
    }
    [[nodiscard]] std::size_t scratch_floats() const { return (1 + terms) * tiling.floats() + terms * strip_floats(); }

    PHASOR_PORTABLE static float joined(float a, float b) { return Measure::takes_largest ? greater(a, b) : a + b; }

    template <int lanes>
    PHASOR_PORTABLE void combine(const float* first, int step, float* out) const {
        Lanes<float, lanes> sum{};
        for (int i = 0; i <= (is_usual ? 2 : 2 * radius); ++i, first += step) {
            for_lanes<lanes>([&](int lane) { sum[lane] = joined(sum[lane], first[lane]); });
        }
        for_lanes<lanes>([&](int lane) { out[lane] = sum[lane]; });
    }

    template <class Team>
    PHASOR_PORTABLE void operator()(const Team& team, Pixel place, float* copy) const {
        const Region region = tiling.load(team, place, copy);
        const int stride = tiling.padded().columns;
        const auto plane = static_cast<int>(tiling.floats());
        const int strip = strip_floats();
        float* planes = copy + plane;
        float* strips = planes + terms * plane;
        const Measure local = measure;
        const float* first = tiling.around(copy, 0, 0).centre;
        const float* corner = first - radius * stride - radius;

        team.for_each({region.shape.rows + 2 * radius, tiling.tile.columns + 2 * radius}, [=](int row, int column) {
            const Lanes<float, terms> values = local.at({corner + row * stride + column, stride});
            PHASOR_UNROLL(8)
            for (int term = 0; term < terms; ++term) {
                (planes + term * plane + row * stride)[column] = values[term];
            }
        });
        team.for_each_group({region.shape.rows, region.shape.columns + 2 * radius}, [&](int row, int column) {
            for (int term = 0; term < terms; ++term) {
                combine<Team::lanes>(planes + term * plane + row * stride + column, stride,
                                     strips + term * strip + row * stride + column);
            }
        });
        team.for_each_group(is_usual ? Shape{} : region.shape, [&](int row, int column) {
            for (int term = 0; term < terms; ++term) {
                combine<Team::lanes>(strips + term * strip + row * stride + column, 1,
                                     planes + term * plane + row * stride + column);
            }
        });
        team.for_each(region.shape, [=](int row, int column) {
            Lanes<float, terms> sums;
            PHASOR_UNROLL(8)
            for (int term = 0; term < terms; ++term) {
                const float* cells = strips + term * strip + row * stride + column;
                sums[term] = is_usual ? joined(joined(cells[0], cells[1]), cells[2])
                                      : (planes + term * plane + row * stride)[column];
            }
            local.finish(region.first.row + row, region.first.column + column, {first + row * stride + column, stride},
                         sums);
        });
    }
};

template <class Device, bool is_usual = false, class Measure>
void box_filter(const float* map, Shape shape, int radius, const Measure& measure) {
    BoxJob<Measure, is_usual> job{
        {{map, shape, false}, {radius + 1, radius + 1}, {16, Device::reads_host_memory ? 256 : 64}}, radius, measure};
    if (job.scratch_floats() > Device::most_scratch_floats()) {
        job.tiling.tile = {8, 32};
    }
    Device::for_each_tile(job.tiling.tiles(), job.scratch_floats(), job);
}

} // namespace phasor::unwrap
