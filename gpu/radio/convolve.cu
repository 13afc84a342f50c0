#include "gpu/radio/loops.cuh"

namespace phasor::gpu {
namespace {

using radio::tile_side;

constexpr int tile_cells = tile_side * tile_side;
/// Outputs per thread, one below the other: each table entry that it loads then serves as many products.
constexpr int run = 8;

/// A block convolves one tile.
template <class Real>
__global__ void __launch_bounds__(tile_cells) convolve_kernel(const __grid_constant__ radio::ConvolveJob<Real> job) {
    __shared__ Complex<Real> cells[tile_side][tile_side]; // by column, then row
    __shared__ unsigned occupied_columns;
    const radio::PlaneTile tile = job.tiles[blockIdx.x];
    const Shape grid = job.planes.shape;
    if (threadIdx.x == 0) {
        occupied_columns = 0;
    }
    __syncthreads();
    {
        const int row = threadIdx.x / tile_side;
        const int column = threadIdx.x % tile_side;
        Complex<Real>& cell =
            job.planes.plane(tile.plane)[grid.index(tile.corner.row + row, tile.corner.column + column)];
        cells[column][row] = cell;
        if (!cell.is_zero()) {
            atomicOr(&occupied_columns, 1U << column);
            cell = {};
        }
    }
    __syncthreads();

    const int side = tile_side + tile.support - 1;
    for (int output = threadIdx.x; output < side * divide_up(side, run) && occupied_columns != 0;
         output += tile_cells) {
        const int x = output % side;
        const int y = output / side * run;
        Complex<Real> sums[run] = {};
        for (unsigned columns = occupied_columns; columns != 0; columns &= columns - 1) {
            const int column = __ffs(columns) - 1;
            const Complex<Real>* table = job.table_origin(tile) + job.table_offset(y - (tile_side - 1), x - column);
            Complex<Real> kernel[tile_side + run - 1];
#pragma unroll
            for (int i = 0; i < tile_side + run - 1; ++i) {
                kernel[i] = table[job.table_offset(i, 0)];
            }
#pragma unroll
            for (int row = 0; row < tile_side; ++row) {
                const Complex<Real> value = cells[column][row];
#pragma unroll
                for (int i = 0; i < run; ++i) {
                    sums[i].add_product(value, kernel[i - row + tile_side - 1]);
                }
            }
        }
        const int column = job.output_cell(tile.corner.column, tile.support, x, grid.columns);
        int row = job.output_cell(tile.corner.row, tile.support, y, grid.rows);
#pragma unroll
        for (int i = 0; i < run; ++i, row = wrapped(row + 1 - grid.rows, grid.rows)) {
            if (y + i < side) {
                add_to_grid(job.grid + grid.index(row, column), sums[i]);
            }
        }
    }
}

/// A block fills one tile. Each warp has all of the tile's cells, and takes its share of the kernel's columns.
template <class Real>
__global__ void __launch_bounds__(tile_cells) correlate_kernel(const __grid_constant__ radio::ConvolveJob<Real> job) {
    constexpr int shares = tile_cells / (tile_side * tile_side / run);
    __shared__ Complex<Real> parts[shares][tile_cells];
    const radio::PlaneTile tile = job.tiles[blockIdx.x];
    const Shape grid = job.planes.shape;
    const int column = threadIdx.x % tile_side;
    const int first_row = threadIdx.x / tile_side % (tile_side / run) * run;
    const int share = threadIdx.x / (tile_cells / shares);
    const int top = job.output_cell(tile.corner.row, tile.support, first_row, grid.rows);

    Complex<Real> sums[run] = {};
    for (int x = share; x < tile.support; x += shares) {
        const Complex<Real>* cells =
            job.grid + job.output_cell(tile.corner.column, tile.support, column + x, grid.columns);
        const Complex<Real>* table = job.table_origin(tile) + x;
        Complex<Real> kernel[run] = {}; // the latest, by their row modulo `run`
        for (int y = 0, row = top; y < tile.support + run - 1; y += run) {
#pragma unroll
            for (int step = 0; step < run; ++step, row = wrapped(row + 1 - grid.rows, grid.rows)) {
                const Complex<Real> value = cells[grid.index(row, 0)];
                kernel[step] = table[job.table_offset(y + step, 0)];
#pragma unroll
                for (int i = 0; i < run; ++i) {
                    sums[i].add_product(value, kernel[(step - i + run) % run]);
                }
            }
        }
    }
#pragma unroll
    for (int i = 0; i < run; ++i) {
        parts[share][(first_row + i) * tile_side + column] = sums[i];
    }
    __syncthreads();
    Complex<Real> total{};
    for (const auto& part : parts) {
        total += part[threadIdx.x];
    }
    job.planes.plane(tile.plane)[grid.index(tile.corner.row + threadIdx.x / tile_side, tile.corner.column + column)] =
        total;
}

} // namespace

template <class Real>
void RadioLoops::correlate(const radio::ConvolveJob<Real>& job, const Progress&) {
    if (job.tile_count > 0) {
        correlate_kernel<<<job.tile_count, tile_cells>>>(job);
        check_launch();
    }
}

template <class Real>
void RadioLoops::convolve(const radio::ConvolveJob<Real>& job, const Progress&) {
    if (job.tile_count > 0) {
        convolve_kernel<<<job.tile_count, tile_cells>>>(job);
        check_launch();
    }
}

template void RadioLoops::convolve(const radio::ConvolveJob<float>&, const Progress&);
template void RadioLoops::convolve(const radio::ConvolveJob<double>&, const Progress&);

template void RadioLoops::correlate(const radio::ConvolveJob<float>&, const Progress&);
template void RadioLoops::correlate(const radio::ConvolveJob<double>&, const Progress&);

} // namespace phasor::gpu
