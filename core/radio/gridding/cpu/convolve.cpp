#include "core/radio/gridding/cpu/grid_locks.hpp"
#include "core/radio/gridding/cpu/loops.hpp"

#include <utility>

namespace phasor::radio {
namespace {

/// The cells of one tile that hold anything, row by row.
template <class Real>
struct OccupiedCells {
    std::array<Complex<Real>, tile_side * tile_side> values;
    std::array<int, tile_side * tile_side> table_offsets;
    std::array<int, tile_side + 1> row_starts{};

    /// Takes them out of the plane.
    OccupiedCells(const ConvolveJob<Real>& job, const PlaneTile& tile) {
        int count = 0;
        for (int y = 0; y < tile_side; ++y) {
            Complex<Real>* row =
                job.planes.plane(tile.plane) + job.planes.shape.index(tile.corner.row + y, tile.corner.column);
            for (int x = 0; x < tile_side; ++x) {
                values[count] = std::exchange(row[x], {});
                table_offsets[count] = job.table_offset(y, x);
                count += values[count].is_zero() ? 0 : 1;
            }
            row_starts[y + 1] = count;
        }
    }
};

/// Sums `tile_side` neighbouring outputs in registers. The parts of each input multiply the table as it lies in
/// memory, and are combined into complex products once, at the end.
template <class Real, int lanes>
void convolve_run(const OccupiedCells<Real>& cells, int first, int last, const Complex<Real>* table,
                  Complex<Real>* out) {
    constexpr int vectors = lesser(2 * tile_side / lanes, 4);
    for (int start = 0; start < tile_side; start += vectors * lanes / 2) {
        std::array<Vector<Real, lanes>, vectors> by_real{};
        std::array<Vector<Real, lanes>, vectors> by_imaginary{};
        for (int cell = first; cell < last; ++cell) {
            const Real* kernel = &(table + start - cells.table_offsets[cell])->re;
            for (int vector = 0; vector < vectors; ++vector) {
                const auto parts = load_vector<lanes>(kernel + vector * lanes);
                by_real[vector] += parts * cells.values[cell].re;
                by_imaginary[vector] += parts * cells.values[cell].im;
            }
        }
        for (int vector = 0; vector < vectors; ++vector) {
            std::array<Real, lanes> real;
            std::array<Real, lanes> imaginary;
            store_vector<lanes>(real.data(), by_real[vector]);
            store_vector<lanes>(imaginary.data(), by_imaginary[vector]);
            for (int lane = 0; lane < lanes; lane += 2) {
                out[start + (vector * lanes + lane) / 2] = {real[lane] - imaginary[lane + 1],
                                                            real[lane + 1] + imaginary[lane]};
            }
        }
    }
}

template <class Real, int lanes>
void convolve_tile(const ConvolveJob<Real>& job, const PlaneTile& tile, GridLocks& locks,
                   std::vector<Complex<Real>>& line) {
    const OccupiedCells<Real> cells(job, tile);
    const Shape grid = job.planes.shape;
    const int side = tile_side + tile.support - 1;
    line.resize(side + tile_side);
    for (int y = 0; y < side; ++y) {
        const int first = cells.row_starts[clamped(y - tile.support + 1, 0, tile_side)];
        const int last = cells.row_starts[lesser(y + 1, tile_side)];
        if (first == last) {
            continue;
        }
        for (int x = 0; x < side; x += tile_side) {
            convolve_run<Real, lanes>(cells, first, last, job.table_origin(tile) + job.table_offset(y, x), &line[x]);
        }
        const int row = job.output_cell(tile.corner.row, tile.support, y, grid.rows);
        std::unique_lock<std::mutex> lock;
        locks.move_to(row, lock);
        for (int x = 0; x < side;) {
            const int column = job.output_cell(tile.corner.column, tile.support, x, grid.columns);
            Complex<Real>* to = job.grid + grid.index(row, column);
            for (const int end = lesser(side, x + grid.columns - column); x < end; ++x) {
                *to++ += line[x];
            }
        }
    }
}

} // namespace

template <class Real>
void CpuLoops::convolve(const ConvolveJob<Real>& job, const Progress& progress) {
    GridLocks locks;
    parallel_ranges(job.tile_count, 1, [&](std::size_t first, std::size_t last) {
        std::vector<Complex<Real>> line;
        for (std::size_t index = first; index < last; ++index) {
            progress.throw_if_cancelled();
            vectorised([&](auto register_bytes) {
                convolve_tile<Real, register_bytes / sizeof(Real)>(job, job.tiles[index], locks, line);
            });
        }
    });
}

template void CpuLoops::convolve(const ConvolveJob<float>&, const Progress&);
template void CpuLoops::convolve(const ConvolveJob<double>&, const Progress&);

} // namespace phasor::radio
