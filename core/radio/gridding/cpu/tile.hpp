#pragma once

#include "core/radio/gridding/cpu/loops.hpp"

#include <algorithm>
#include <utility>

namespace phasor::radio {

/// One bin's cells in cache, and a block of its samples. A cell holds its planes side by side in `vectors` registers
/// of `lanes` numbers, so that each tap is one aligned multiply-add.
template <class Real, int lanes>
struct CachedTile {
    using Cell = Vector<Real, lanes>;
    static constexpr int block_size = 64;

    /// Field by field, so that their arithmetic vectorises.
    struct alignas(64) Block {
        template <class T>
        using Field = std::array<T, block_size>;

        Field<double> across, up, depth, phase;
        Field<Real> re, im;
        Field<int> column, row;
        Field<Real> across_offset, up_offset, depth_offset;
        std::array<Field<Real>, max_support> across_taps, up_taps;
    };

    explicit CachedTile(const SpreadJob<Real>& to_do)
        : job(to_do), vectors(divide_up(2 * job.depth, lanes)),
          shape{tile_side + job.support - 1, tile_side + job.support - 1}, numbers(shape.size() * vectors * lanes) {
        std::fill_n(numbers.data(), numbers.size(), Real{0});
        for (int term = 0; term < job.w_kernel->terms; ++term) {
            for (int part = 0; part < 2 * job.depth; ++part) {
                w_coefficients[term][part] = job.w_kernel->coefficients[term][part / 2];
            }
        }
    }

    /// Calls `use(first, count, support)` for each block of a run of the bin's samples, once it is placed.
    template <bool valued, class Use>
    void for_each_block(unsigned first, unsigned last, const Bin& bin, Use use) {
        low = {tile_side, tile_side};
        high = {};
        for (; first < last; first += block_size) {
            const auto count = static_cast<int>(lesser<unsigned>(last - first, block_size));
            fetch<valued>(first, count);
            place(count, bin);
            switch (job.support) { // the usual supports are unrolled
            case 4: use(first, count, std::integral_constant<int, 4>{}); break;
            case 5: use(first, count, std::integral_constant<int, 5>{}); break;
            case 6: use(first, count, std::integral_constant<int, 6>{}); break;
            case 7: use(first, count, std::integral_constant<int, 7>{}); break;
            default: use(first, count, job.support);
            }
        }
    }

    /// A sample's first tap.
    [[nodiscard]] Cell* cell_of(int sample, int vector) {
        return reinterpret_cast<Cell*>(numbers.data()) + vector * shape.size() +
               shape.index(block.row[sample], block.column[sample]);
    }

    [[nodiscard]] Cell plane_weights(int sample, int vector) const {
        Cell planes{};
        for (int term = 0; term < job.w_kernel->terms; ++term) {
            planes = planes * block.depth_offset[sample] + load_vector<lanes>(&w_coefficients[term][vector * lanes]);
        }
        return planes;
    }

    /// Calls `start_row(grid_row)` and then `pair(cached, on_plane)`, over what taps reach from `from` to `to`.
    template <class StartRow, class Pair>
    void match_planes(const Bin& bin, Pixel from, Pixel to, StartRow start_row, Pair pair) {
        const Shape grid = job.planes.shape;
        const int end = to.column + job.support;
        const int wrap = lesser(end, grid.columns - bin.corner.column);
        std::array<Complex<Real>*, max_support> planes{};
        for (int plane = 0; plane < job.depth; ++plane) {
            planes[plane] = job.planes.plane(bin.slab + plane);
        }
        for (int y = from.row; y < to.row + job.support; ++y) {
            const int row = (bin.corner.row + y) % grid.rows;
            start_row(row);
            for (int plane = 0; plane < job.depth; ++plane) {
                Real* cached = numbers.data() + ((2 * plane / lanes) * shape.size() + shape.index(y, 0)) * lanes +
                               2 * plane % lanes;
                Complex<Real>* line = planes[plane] + grid.index(row, 0);
                for (int x = from.column; x < end; ++x) {
                    pair(reinterpret_cast<Complex<Real>&>(cached[x * lanes]),
                         line[bin.corner.column + x - (x < wrap ? 0 : grid.columns)]);
                }
            }
        }
    }

    const SpreadJob<Real>& job;
    int vectors;
    Shape shape;
    Buffer<Real, Cpu> numbers;
    Pixel low; ///< the range of first taps in the run so far
    Pixel high;
    alignas(64) std::array<std::array<Real, 2 * max_support>, max_kernel_terms> w_coefficients{}; ///< each tap twice
    Block block{};

private:
    template <bool valued>
    void fetch(unsigned first, int count) {
        constexpr unsigned look_ahead = 48;
        const SortedSamples sorted = job.sorted;
        for (int i = 0; i < count; ++i) {
            const unsigned later = sorted.order[lesser(first + i + look_ahead, job.last - 1)];
            if constexpr (valued) {
                __builtin_prefetch(sorted.samples.values == nullptr ? nullptr : sorted.samples.values + later);
                __builtin_prefetch(sorted.samples.weights + later);
            }
            __builtin_prefetch(sorted.rows + later / static_cast<unsigned>(sorted.samples.shape.columns));
            const FetchedSample<Real> sample = sorted.fetch<Real, valued>(sorted.order[first + i]);
            block.across[i] = sample.across;
            block.up[i] = sample.up;
            block.depth[i] = sample.depth;
            block.phase[i] = sample.phase;
            block.re[i] = sample.value.re;
            block.im[i] = sample.value.im;
        }
    }

    void place(int count, const Bin& bin) {
        constexpr int group = 16; // lanes past `count` hold earlier samples, and are not used
        const SortedSamples sorted = job.sorted;
        const Kernel<Real>& kernel = *job.uv_kernel;
        Block& b = block;
        for (int first = 0; first < count; first += group) {
            PHASOR_VECTOR_LOOP
            for (int i = first; i < first + group; ++i) {
                place_one(sorted, i, bin);
            }
            const auto across = load_vector<group>(&b.across_offset[first]);
            const auto up = load_vector<group>(&b.up_offset[first]);
            for (int tap = 0; tap < job.support; ++tap) {
                store_vector<group>(&b.across_taps[tap][first], kernel.weight(tap, across));
                store_vector<group>(&b.up_taps[tap][first], kernel.weight(tap, up));
            }
        }
        for (int i = 0; i < count; ++i) {
            low = {lesser(low.row, b.row[i]), lesser(low.column, b.column[i])};
            high = {greater(high.row, b.row[i]), greater(high.column, b.column[i])};
        }
    }

    void place_one(const SortedSamples& sorted, int i, const Bin& bin) {
        Block& b = block;
        const auto placed = sorted.place<Real>({b.across[i], b.up[i], b.depth[i], b.phase[i], {b.re[i], b.im[i]}}, bin);
        b.column[i] = placed.across.cell;
        b.row[i] = placed.up.cell;
        b.across_offset[i] = placed.across.offset;
        b.up_offset[i] = placed.up.offset;
        b.depth_offset[i] = placed.depth_offset;
        b.re[i] = placed.value.re;
        b.im[i] = placed.value.im;
    }
};

/// Calls `work(tile, first, last, bin)` on all cores, for runs of at most `longest` samples of one bin.
template <class Real, class Work>
void for_each_run(const SpreadJob<Real>& job, unsigned longest, const Progress& progress, Work work) {
    const auto visit = [&](auto tile, unsigned first, unsigned last) {
        const unsigned* starts = job.sorted.starts;
        const unsigned* end = std::upper_bound(starts, starts + job.sorted.binning.bin_count(), first);
        while (first < last && !progress.is_cancelled()) {
            while (*end <= first) {
                ++end;
            }
            const unsigned next = std::min({*end, last, first + longest});
            work(tile, first, next, job.sorted.binning.bin(static_cast<int>(end - starts) - 1));
            first = next;
        }
    };
    parallel_ranges(job.last - job.first, 1024, [&](std::size_t from, std::size_t to) {
        const auto first = static_cast<unsigned>(job.first + from);
        const auto last = static_cast<unsigned>(job.first + to);
        vectorised([&](auto register_bytes) {
            constexpr int lanes = register_bytes / sizeof(Real);
            // Few planes fit half a register, which halves the tile too.
            if (lanes >= 8 && 4 * job.depth <= lanes) {
                visit(CachedTile<Real, greater(lanes / 2, 2)>(job), first, last);
            } else {
                visit(CachedTile<Real, lanes>(job), first, last);
            }
        });
    });
}

} // namespace phasor::radio
