// A warp takes a run of sorted samples, 32 at a time. First each lane works out one sample's taps. Then the warp adds
// the samples one by one to a tile of its own in shared memory, a lane to a tap, which needs no atomics. The tile goes
// to the planes when the bin changes or the run ends, so crowded cells are summed in two levels.

#include "gpu/radio/loops.cuh"

namespace phasor::gpu {
namespace {

using radio::Bin;
using radio::SpreadJob;
using radio::tile_side;

constexpr int warp_size = 32;
constexpr unsigned whole_warp = 0xffffffffU;
/// A bin with fewer samples is not worth a tile.
constexpr unsigned fewest_for_a_tile = 6;

/// How a warp's shared memory is laid out. Deep kernels are split among several warps by plane.
struct TileLayout {
    int planes;
    int side;
    int row_stride; ///< a row of taps ends in the bank before the next row's first, so a sample has no conflicts
    int tap_stride; ///< odd, for the same reason
    int plane_stride;
    int rows_per_round; ///< of a sample's taps, as many as the warp has lanes for

    TileLayout(int support, int planes)
        : planes(planes), side(tile_side + support - 1), row_stride(support * planes + tile_side * planes),
          tap_stride(2 * support + 1), plane_stride(planes | 1), rows_per_round(warp_size / (support * planes)) {}

    __host__ __device__ int cells() const { return side * row_stride; }

    template <class Real>
    __host__ __device__ std::size_t bytes() const {
        return (2 * (cells() + warp_size * plane_stride) + warp_size * tap_stride) * sizeof(Real);
    }
};

template <class Real, int rounds>
class WarpSpreader {
public:
    __device__ WarpSpreader(const SpreadJob<Real>& job, const TileLayout& layout, void* shared)
        : job_(job), layout_(layout), first_plane_(blockIdx.y * layout.planes),
          planes_(lesser(layout.planes, job.depth - first_plane_)), tile_(static_cast<Complex<Real>*>(shared)),
          values_(tile_ + layout.cells()), taps_(reinterpret_cast<Real*>(values_ + warp_size * layout.plane_stride)) {
        for (int cell = threadIdx.x; cell < layout.cells(); cell += warp_size) {
            tile_[cell] = {};
        }
        // A lane keeps its plane and its column, and takes one row of taps in each round.
        plane_ = threadIdx.x % layout.planes;
        x_ = threadIdx.x / layout.planes % job.support;
        y_ = threadIdx.x / layout.planes / job.support;
        is_active_ = y_ < layout.rows_per_round && y_ < job.support && plane_ < planes_;
        has_last_round_ = row_in(rounds - 1) < job.support;
    }

    __device__ void spread(unsigned first, unsigned last) {
        int open_key = -1;
        for (; first < last; first += warp_size) {
            const int count = lesser<unsigned>(last - first, warp_size);
            Sample own{-1};
            __syncwarp();
            if (threadIdx.x < count) {
                own = prepare(first + threadIdx.x);
            }
            __syncwarp();
            for (int sample = 0; sample < count;) {
                const int key = __shfl_sync(whole_warp, own.key, sample);
                const int end = sample + __popc(__ballot_sync(whole_warp, own.key == key));
                if (__shfl_sync(whole_warp, own.is_sparse, sample)) {
                    for (const Bin bin = job_.sorted.binning.bin(key); sample < end; ++sample) {
                        add_to_planes(sample, bin, __shfl_sync(whole_warp, own.row, sample),
                                      __shfl_sync(whole_warp, own.column, sample));
                    }
                    continue;
                }
                if (key != open_key) {
                    flush(open_key);
                    open_key = key;
                }
                const int origin = own.row * layout_.row_stride + own.column * layout_.planes;
                for (; sample < end; ++sample) {
                    add_to_tile(sample, __shfl_sync(whole_warp, origin, sample));
                }
            }
        }
        flush(open_key);
    }

private:
    struct Sample {
        int key, row, column, is_sparse;
    };

    __device__ Sample prepare(unsigned position) {
        const radio::SortedSamples& sorted = job_.sorted;
        const int key = job_.keys[position];
        const auto placed = sorted.place(sorted.fetch<Real>(sorted.order[position]), sorted.binning.bin(key));
        Real* taps = taps_ + threadIdx.x * layout_.tap_stride;
        for (int tap = 0; tap < job_.support; ++tap) {
            taps[tap] = job_.uv_kernel->weight(tap, placed.across.offset);
            taps[job_.support + tap] = job_.uv_kernel->weight(tap, placed.up.offset);
        }
        for (int plane = 0; plane < planes_; ++plane) {
            values_[threadIdx.x * layout_.plane_stride + plane] =
                placed.value * job_.w_kernel->weight(first_plane_ + plane, placed.depth_offset);
        }
        return {key, placed.up.cell, placed.across.cell,
                sorted.starts[key + 1] - sorted.starts[key] < fewest_for_a_tile};
    }

    __device__ int row_in(int round) const { return y_ + round * layout_.rows_per_round; }
    __device__ bool takes_part_in(int round) const { return round < rounds - 1 || has_last_round_; }

    __device__ Complex<Real> column_value(int sample) const {
        return values_[sample * layout_.plane_stride + plane_] * taps_[sample * layout_.tap_stride + x_];
    }
    __device__ Real row_weight(int sample, int round) const {
        return taps_[sample * layout_.tap_stride + job_.support + row_in(round)];
    }

    __device__ void add_to_tile(int sample, int origin) {
        if (is_active_) {
            const Complex<Real> value = column_value(sample);
            Complex<Real>* cells = tile_ + origin + x_ * layout_.planes + plane_;
            Complex<Real> sums[rounds]; // all loads go out before the first store
#pragma unroll
            for (int round = 0; round < rounds; ++round) {
                if (takes_part_in(round)) {
                    sums[round] = cells[row_in(round) * layout_.row_stride];
                    sums[round] += value * row_weight(sample, round);
                }
            }
#pragma unroll
            for (int round = 0; round < rounds; ++round) {
                if (takes_part_in(round)) {
                    cells[row_in(round) * layout_.row_stride] = sums[round];
                }
            }
        }
        __syncwarp();
    }

    __device__ Complex<Real>* plane_cell(Complex<Real>* plane, const Bin& bin, int row, int column) const {
        const Shape grid = job_.planes.shape;
        return plane + grid.index(wrapped(bin.corner.row + row - grid.rows, grid.rows),
                                  wrapped(bin.corner.column + column - grid.columns, grid.columns));
    }

    __device__ void add_to_planes(int sample, const Bin& bin, int row, int column) {
        Complex<Real>* plane = job_.planes.plane(bin.slab + first_plane_ + plane_);
        for (int round = 0; is_active_ && round < rounds && takes_part_in(round); ++round) {
            add_to_grid(plane_cell(plane, bin, row + row_in(round), column + x_),
                        column_value(sample) * row_weight(sample, round));
        }
    }

    __device__ void flush(int key) {
        if (key < 0) {
            return;
        }
        const Bin bin = job_.sorted.binning.bin(key);
        for (int index = 0; index < planes_ && threadIdx.x < layout_.side; ++index) {
            Complex<Real>* plane = job_.planes.plane(bin.slab + first_plane_ + index);
            Complex<Real>* cell = tile_ + threadIdx.x * layout_.planes + index;
            for (int row = 0; row < layout_.side; ++row, cell += layout_.row_stride) {
                if (const Complex<Real> sum = *cell; !sum.is_zero()) {
                    add_to_grid(plane_cell(plane, bin, row, threadIdx.x), sum);
                    *cell = {};
                }
            }
        }
        __syncwarp();
    }

    const SpreadJob<Real>& job_;
    const TileLayout& layout_;
    int first_plane_;
    int planes_;
    Complex<Real>* tile_;
    Complex<Real>* values_; ///< per sample and plane
    Real* taps_;            ///< per sample: along u, then along v
    int plane_;
    int x_;
    int y_;
    bool is_active_;
    bool has_last_round_;
};

template <class Real, int rounds>
__global__ void __launch_bounds__(warp_size) spread_kernel(const __grid_constant__ SpreadJob<Real> job,
                                                           const __grid_constant__ TileLayout layout, unsigned run) {
    extern __shared__ double2 shared[];
    const unsigned first = job.first + blockIdx.x * run;
    WarpSpreader<Real, rounds>(job, layout, shared).spread(first, lesser(first + run, job.last));
}

template <class Real, int rounds = 1>
void launch(const SpreadJob<Real>& job, const TileLayout& layout) {
    if constexpr (rounds < radio::max_support) {
        if (job.support > rounds * layout.rows_per_round) {
            return launch<Real, rounds + 1>(job, layout);
        }
    }
    const unsigned count = job.last - job.first;
    const unsigned run = clamped<unsigned>(count / (64 * limits().multiprocessors * warp_size), 1, 32) * warp_size;
    const dim3 blocks(divide_up(count, run), divide_up(job.depth, layout.planes));
    spread_kernel<Real, rounds><<<blocks, warp_size, layout.bytes<Real>()>>>(job, layout, run);
    check_launch();
}

} // namespace

template <class Real>
void RadioLoops::spread(const SpreadJob<Real>& job, const Progress&) {
    // Larger tiles leave too few warps on a multiprocessor to hide the latency. One plane always fits in the 48 KiB
    // that every card gives a block.
    constexpr std::size_t most_bytes = 24 << 10;
    if (job.first == job.last) {
        return;
    }
    int groups = 1;
    const auto layout = [&] { return TileLayout(job.support, divide_up(job.depth, groups)); };
    while (groups < job.depth && (layout().rows_per_round == 0 || layout().template bytes<Real>() > most_bytes)) {
        ++groups;
    }
    launch(job, layout());
}

template void RadioLoops::spread(const SpreadJob<float>&, const Progress&);
template void RadioLoops::spread(const SpreadJob<double>&, const Progress&);

} // namespace phasor::gpu
