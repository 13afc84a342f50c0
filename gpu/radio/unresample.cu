#include "gpu/radio/loops.cuh"

namespace phasor::gpu {
namespace {

constexpr int taps = radio::max_support;
constexpr int rows_per_team = 128;
constexpr int teams_per_block = 8;

/// Half a warp walks up a column of pixels, a lane to a tap. Pixels there mostly keep their columns of the working
/// image, so the sums stay in registers until the walk has passed them.
template <class Real>
__global__ void __launch_bounds__(taps* teams_per_block)
    unresample_kernel(const __grid_constant__ radio::ResampleJob<Real> job) {
    const int column = blockIdx.x * teams_per_block + threadIdx.x / taps;
    const int lane = threadIdx.x % taps;
    const unsigned team = 0xffffU << (threadIdx.x & taps);
    const int last_row =
        column < job.to.shape.columns ? lesser<int>((blockIdx.y + 1) * rows_per_team, job.to.shape.rows) : 0;

    Real sums[taps] = {};
    Pixel at{-1, -1};
    const auto advance = [&] {
        if (sums[0] != 0) {
            atomicAdd(job.working + job.from.shape.index(at.row, at.column + lane), sums[0]);
        }
        ++at.row;
#pragma unroll
        for (int tap = 0; tap < taps; ++tap) {
            sums[tap] = tap + 1 < taps ? sums[(tap + 1) % taps] : 0;
        }
    };
    const auto flush = [&] {
#pragma unroll
        for (int tap = 0; tap < taps; ++tap) {
            advance();
        }
    };
    for (int first = blockIdx.y * rows_per_team; first < last_row; first += taps) {
        const Real own = first + lane < last_row ? job.image[job.to.shape.index(first + lane, column)] : 0;
        if (!__any_sync(team, own != 0)) { // as most of a CLEAN model is
            continue;
        }
        const auto source = job.source(lesser(first + lane, last_row - 1), column);
        for (int i = 0; i < taps; ++i) {
            const auto of_pixel = [&](auto value) { return __shfl_sync(team, value, i, taps); };
            const Pixel cell{of_pixel(source.up.cell), of_pixel(source.across.cell)};
            if (cell.column != at.column || cell.row < at.row || cell.row > at.row + taps) {
                flush();
                at = cell;
            }
            while (at.row < cell.row) {
                advance();
            }
            const Real across = job.kernel->weight(lane, of_pixel(source.across.offset)) * of_pixel(own);
            const Real up = job.kernel->weight(lane, of_pixel(source.up.offset));
#pragma unroll
            for (int tap = 0; tap < taps; ++tap) {
                sums[tap] += across * __shfl_sync(team, up, tap, taps);
            }
        }
    }
    flush();
}

} // namespace

template <class Real>
void RadioLoops::unresample(const radio::ResampleJob<Real>& job) {
    const Shape blocks = job.to.shape.in_tiles({rows_per_team, teams_per_block});
    unresample_kernel<<<dim3(blocks.columns, blocks.rows), taps * teams_per_block>>>(job);
    check_launch();
}

template void RadioLoops::unresample(const radio::ResampleJob<float>&);
template void RadioLoops::unresample(const radio::ResampleJob<double>&);

} // namespace phasor::gpu
