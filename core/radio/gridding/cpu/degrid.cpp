#include "core/radio/gridding/cpu/tile.hpp"

namespace phasor::radio {
namespace {

template <class Real, int lanes, class Support>
void interpolate(const DegridJob<Real>& job, CachedTile<Real, lanes>& tile, unsigned first, int count,
                 Support support) {
    using Cell = Vector<Real, lanes>;
    const auto& block = tile.block;
    const std::ptrdiff_t stride = tile.shape.columns;
    for (int i = 0; i < count; ++i) {
        __builtin_prefetch(job.predicted + job.sorted.order[lesser(first + i + 24, job.last - 1)], 1);
        std::array<Real, max_support> across;
        for (int x = 0; x < support; ++x) {
            across[x] = block.across_taps[x][i];
        }
        Cell total{};
        for (int vector = 0; vector < tile.vectors; ++vector) {
            const Cell* line = tile.cell_of(i, vector);
            Cell planes{};
            for (int y = 0; y < support; ++y, line += stride) {
                Cell sum{};
                for (int x = 0; x < support; ++x) {
                    sum += line[x] * across[x];
                }
                planes += sum * block.up_taps[y][i];
            }
            total += planes * tile.plane_weights(i, vector);
        }
        const auto pair = folded<Real, lanes, 2>(total);
        job.add(job.sorted.order[first + i], Complex<Real>{pair[0], pair[1]} * Complex<Real>{block.re[i], block.im[i]});
    }
}

} // namespace

template <class Real>
void CpuLoops::degrid(const DegridJob<Real>& job, const Progress& progress) {
    for_each_run<Real>(job, 1 << 16, progress, [&](auto& tile, unsigned first, unsigned last, const Bin& bin) {
        tile.template for_each_block<false>(first, last, bin, [&](unsigned start, int count, auto support) {
            if (start == first) { // a single block needs only the cells that it reaches
                const bool is_all = start + count == last;
                tile.match_planes(
                    bin, is_all ? tile.low : Pixel{}, is_all ? tile.high : Pixel{tile_side - 1, tile_side - 1},
                    [](int) {}, [](Complex<Real>& cached, const Complex<Real>& cell) { cached = cell; });
            }
            interpolate(job, tile, start, count, support);
        });
    });
}

template void CpuLoops::degrid(const DegridJob<float>&, const Progress&);
template void CpuLoops::degrid(const DegridJob<double>&, const Progress&);

} // namespace phasor::radio
