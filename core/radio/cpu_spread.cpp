#include "core/radio/cpu_grid_locks.hpp"
#include "core/radio/cpu_loops.hpp"

#include <algorithm>
#include <utility>

namespace phasor::radio {
namespace {

constexpr int block_size = 64;
/// A crowded bin is added to the planes in pieces, so that its sums stay accurate in single precision.
constexpr unsigned most_per_flush = 4096;

template <class T>
using Lanes = std::array<T, block_size>;

/// Up to `block_size` samples of one bin, field by field, so that their arithmetic vectorises.
template <class Real>
struct alignas(64) Block {
    Lanes<double> across, up, depth, phase;
    Lanes<Real> re, im;
    Lanes<int> column, row;
    Lanes<Real> across_offset, up_offset, depth_offset;
    std::array<Lanes<Real>, max_support> across_taps, up_taps;
};

/// Sums one bin's samples in cache. A cell holds its planes side by side in `vectors` registers of `lanes` numbers,
/// so that each tap is one aligned multiply-add.
template <class Real, int lanes>
class TileSpreader {
    using Cell = Vector<Real, lanes>;

public:
    TileSpreader(const SpreadJob<Real>& job, GridLocks& locks)
        : job_(job), locks_(locks), vectors_(divide_up(2 * job.depth, lanes)),
          shape_{tile_side + job.support - 1, tile_side + job.support - 1}, tile_(shape_.size() * vectors_ * lanes) {
        std::fill_n(tile_.data(), tile_.size(), Real{0});
        for (int term = 0; term < job.w_kernel->terms; ++term) {
            for (int part = 0; part < 2 * job.depth; ++part) {
                w_coefficients_[term][part] = job.w_kernel->coefficients[term][part / 2];
            }
        }
    }

    void spread(unsigned first, unsigned last, const Bin& bin) {
        low_ = {tile_side, tile_side};
        high_ = {};
        for (; first < last; first += block_size) {
            const auto count = static_cast<int>(lesser<unsigned>(last - first, block_size));
            fetch(first, count);
            place(count, bin);
            switch (job_.support) { // the usual supports are unrolled
            case 4: accumulate(count, std::integral_constant<int, 4>{}); break;
            case 5: accumulate(count, std::integral_constant<int, 5>{}); break;
            case 6: accumulate(count, std::integral_constant<int, 6>{}); break;
            case 7: accumulate(count, std::integral_constant<int, 7>{}); break;
            default: accumulate(count, job_.support);
            }
        }
        flush(bin);
    }

private:
    void fetch(unsigned first, int count) {
        constexpr unsigned look_ahead = 48;
        const SortedSamples sorted = job_.sorted;
        for (int i = 0; i < count; ++i) {
            const unsigned later = sorted.order[lesser(first + i + look_ahead, job_.last - 1)];
            __builtin_prefetch(sorted.samples.values == nullptr ? nullptr : sorted.samples.values + later);
            __builtin_prefetch(sorted.samples.weights + later);
            __builtin_prefetch(sorted.rows + later / static_cast<unsigned>(sorted.samples.shape.columns));
            const FetchedSample<Real> sample = sorted.fetch<Real>(sorted.order[first + i]);
            block_.across[i] = sample.across;
            block_.up[i] = sample.up;
            block_.depth[i] = sample.depth;
            block_.phase[i] = sample.phase;
            block_.re[i] = sample.value.re;
            block_.im[i] = sample.value.im;
        }
    }

    void place(int count, const Bin& bin) {
        constexpr int group = 16; // lanes past `count` hold earlier samples, and are not used
        const SortedSamples sorted = job_.sorted;
        const Kernel<Real>& kernel = *job_.uv_kernel;
        Block<Real>& b = block_;
        for (int first = 0; first < count; first += group) {
            PHASOR_VECTOR_LOOP
            for (int i = first; i < first + group; ++i) {
                place_one(sorted, i, bin);
            }
            const auto across = load_vector<group>(&b.across_offset[first]);
            const auto up = load_vector<group>(&b.up_offset[first]);
            for (int tap = 0; tap < job_.support; ++tap) {
                store_vector<group>(&b.across_taps[tap][first], kernel.weight(tap, across));
                store_vector<group>(&b.up_taps[tap][first], kernel.weight(tap, up));
            }
        }
        for (int i = 0; i < count; ++i) {
            low_ = {lesser(low_.row, b.row[i]), lesser(low_.column, b.column[i])};
            high_ = {greater(high_.row, b.row[i]), greater(high_.column, b.column[i])};
        }
    }

    void place_one(const SortedSamples& sorted, int i, const Bin& bin) {
        Block<Real>& b = block_;
        const auto placed = sorted.place<Real>({b.across[i], b.up[i], b.depth[i], b.phase[i], {b.re[i], b.im[i]}}, bin);
        b.column[i] = placed.across.cell;
        b.row[i] = placed.up.cell;
        b.across_offset[i] = placed.across.offset;
        b.up_offset[i] = placed.up.offset;
        b.depth_offset[i] = placed.depth_offset;
        b.re[i] = placed.value.re;
        b.im[i] = placed.value.im;
    }

    template <class Support>
    void accumulate(int count, Support support) {
        const Block<Real>& b = block_;
        const int terms = job_.w_kernel->terms;
        const std::ptrdiff_t stride = shape_.columns;
        Cell is_real{};
        for (int lane = 0; lane < lanes; lane += 2) {
            is_real[lane] = 1;
        }
        for (int vector = 0; vector < vectors_; ++vector) {
            Cell* cells = reinterpret_cast<Cell*>(tile_.data()) + vector * shape_.size();
            for (int i = 0; i < count; ++i) {
                Cell planes{};
                for (int term = 0; term < terms; ++term) {
                    planes = planes * b.depth_offset[i] + load_vector<lanes>(&w_coefficients_[term][vector * lanes]);
                }
                planes *= is_real * b.re[i] + (1 - is_real) * b.im[i];
                std::array<Real, max_support> across;
                for (int x = 0; x < support; ++x) {
                    across[x] = b.across_taps[x][i];
                }
                Cell* line = cells + b.row[i] * stride + b.column[i];
                for (int y = 0; y < support; ++y, line += stride) {
                    const Cell weighted = planes * b.up_taps[y][i];
                    for (int x = 0; x < support; ++x) {
                        line[x] += weighted * across[x];
                    }
                }
            }
        }
    }

    /// Adds the part of the tile that was written to the planes, and clears it.
    void flush(const Bin& bin) {
        const Shape grid = job_.planes.shape;
        const int end = high_.column + job_.support;
        const int wrap = lesser(end, grid.columns - bin.corner.column);
        std::array<Complex<Real>*, max_support> planes{};
        for (int plane = 0; plane < job_.depth; ++plane) {
            planes[plane] = job_.planes.plane(bin.slab + plane);
        }
        std::unique_lock<std::mutex> lock;
        for (int y = low_.row; y < high_.row + job_.support; ++y) {
            const int row = (bin.corner.row + y) % grid.rows;
            locks_.move_to(row, lock);
            for (int plane = 0; plane < job_.depth; ++plane) {
                Real* from = tile_.data() + ((2 * plane / lanes) * shape_.size() + shape_.index(y, 0)) * lanes +
                             2 * plane % lanes;
                Complex<Real>* to = planes[plane] + grid.index(row, 0);
                for (int x = low_.column; x < end; ++x) {
                    auto& cell = reinterpret_cast<Complex<Real>&>(from[x * lanes]);
                    to[bin.corner.column + x - (x < wrap ? 0 : grid.columns)] += std::exchange(cell, {});
                }
            }
        }
    }

    const SpreadJob<Real>& job_;
    GridLocks& locks_;
    int vectors_;
    Shape shape_;
    Buffer<Real, Cpu> tile_;
    Pixel low_; ///< the range of first taps since the last flush
    Pixel high_;
    alignas(64) std::array<std::array<Real, 2 * max_support>, max_kernel_terms> w_coefficients_{}; ///< each tap twice
    Block<Real> block_{};
};

template <class Real, int lanes>
void spread_range(const SpreadJob<Real>& job, unsigned first, unsigned last, GridLocks& locks,
                  const Progress& progress) {
    TileSpreader<Real, lanes> spreader(job, locks);
    const unsigned* starts = job.sorted.starts;
    const unsigned* end = std::upper_bound(starts, starts + job.sorted.binning.bin_count(), first);
    while (first < last && !progress.is_cancelled()) {
        while (*end <= first) {
            ++end;
        }
        const unsigned next = std::min({*end, last, first + most_per_flush});
        spreader.spread(first, next, job.sorted.binning.bin(static_cast<int>(end - starts) - 1));
        first = next;
    }
}

} // namespace

template <class Real>
void CpuLoops::spread(const SpreadJob<Real>& job, const Progress& progress) {
    GridLocks locks;
    parallel_ranges(job.last - job.first, 1024, [&](std::size_t from, std::size_t to) {
        const auto first = static_cast<unsigned>(job.first + from);
        const auto last = static_cast<unsigned>(job.first + to);
        vectorised([&](auto register_bytes) {
            constexpr int lanes = register_bytes / sizeof(Real);
            // Few planes fit half a register, which halves the tile too.
            if (lanes >= 8 && 4 * job.depth <= lanes) {
                spread_range<Real, greater(lanes / 2, 2)>(job, first, last, locks, progress);
            } else {
                spread_range<Real, lanes>(job, first, last, locks, progress);
            }
        });
    });
}

template void CpuLoops::spread(const SpreadJob<float>&, const Progress&);
template void CpuLoops::spread(const SpreadJob<double>&, const Progress&);

} // namespace phasor::radio
