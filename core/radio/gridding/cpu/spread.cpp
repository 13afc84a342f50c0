#include "core/radio/gridding/cpu/grid_locks.hpp"
#include "core/radio/gridding/cpu/tile.hpp"

namespace phasor::radio {
namespace {

/// A crowded bin is added to the planes in pieces, so that its sums stay accurate in single precision.
constexpr unsigned most_per_flush = 4096;

template <class Real, int lanes, class Support>
void accumulate(CachedTile<Real, lanes>& tile, int count, Support support) {
    using Cell = Vector<Real, lanes>;
    const auto& block = tile.block;
    const std::ptrdiff_t stride = tile.shape.columns;
    Cell is_real{};
    for (int lane = 0; lane < lanes; lane += 2) {
        is_real[lane] = 1;
    }
    for (int vector = 0; vector < tile.vectors; ++vector) {
        for (int i = 0; i < count; ++i) {
            const Cell planes = tile.plane_weights(i, vector) * (is_real * block.re[i] + (1 - is_real) * block.im[i]);
            std::array<Real, max_support> across;
            for (int x = 0; x < support; ++x) {
                across[x] = block.across_taps[x][i];
            }
            Cell* line = tile.cell_of(i, vector);
            for (int y = 0; y < support; ++y, line += stride) {
                const Cell weighted = planes * block.up_taps[y][i];
                for (int x = 0; x < support; ++x) {
                    line[x] += weighted * across[x];
                }
            }
        }
    }
}

} // namespace

template <class Real>
void CpuLoops::spread(const SpreadJob<Real>& job, const Progress& progress) {
    GridLocks locks;
    for_each_run(job, most_per_flush, progress, [&](auto& tile, unsigned first, unsigned last, const Bin& bin) {
        tile.template for_each_block<true>(
            first, last, bin, [&](unsigned, int count, auto support) { accumulate(tile, count, support); });
        std::unique_lock<std::mutex> lock;
        tile.match_planes(
            bin, tile.low, tile.high, [&](int row) { locks.move_to(row, lock); },
            [](Complex<Real>& cached, Complex<Real>& cell) { cell += std::exchange(cached, {}); });
    });
}

template void CpuLoops::spread(const SpreadJob<float>&, const Progress&);
template void CpuLoops::spread(const SpreadJob<double>&, const Progress&);

} // namespace phasor::radio
