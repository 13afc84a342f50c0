#include "core/radio/gridding/cpu/loops.hpp"

#include <algorithm>

namespace phasor::radio {
namespace {

/// The widest registers are also twice as many.
template <int lanes>
constexpr int rows_at_once = lanes >= 16 ? 8 : 4;

/// Sums a few rows of a tile in registers, so that each load of the patch serves them all. As in the convolution, the
/// parts are combined into complex products only at the end.
template <class Real, int lanes>
void correlate_rows(const ConvolveJob<Real>& job, const PlaneTile& tile, const Complex<Real>* patch, Pixel first,
                    Complex<Real>* out) {
    constexpr int rows = rows_at_once<lanes>;
    const Shape shape{tile_side + tile.support - 1, tile_side + tile.support - 1};
    std::array<Vector<Real, lanes>, rows> by_real{};
    std::array<Vector<Real, lanes>, rows> by_imaginary{};
    for (int y = 0; y < tile.support + rows - 1; ++y) {
        const Complex<Real>* line = patch + shape.index(first.row + y, first.column);
        const Complex<Real>* kernel = job.table_origin(tile) + job.table_offset(y, 0);
        for (int x = 0; x < tile.support; ++x) {
            const auto parts = load_vector<lanes>(&line[x].re);
            for (int row = 0; row < rows; ++row) {
                by_real[row] += parts * kernel[job.table_offset(-row, x)].re;
                by_imaginary[row] += parts * kernel[job.table_offset(-row, x)].im;
            }
        }
    }
    for (int row = 0; row < rows; ++row) {
        for (int lane = 0; lane < lanes; lane += 2) {
            out[job.planes.shape.index(first.row + row, first.column + lane / 2)] = {
                by_real[row][lane] - by_imaginary[row][lane + 1], by_real[row][lane + 1] + by_imaginary[row][lane]};
        }
    }
}

template <class Real, int lanes>
void correlate_tile(const ConvolveJob<Real>& job, const PlaneTile& tile, std::vector<Complex<Real>>& patch) {
    const Shape grid = job.planes.shape;
    const Shape shape{tile_side + tile.support - 1, tile_side + tile.support - 1};
    patch.resize(shape.size());
    for (int y = 0; y < shape.rows; ++y) {
        const int row = job.output_cell(tile.corner.row, tile.support, y, grid.rows);
        for (int x = 0; x < shape.columns;) {
            const int column = job.output_cell(tile.corner.column, tile.support, x, grid.columns);
            const int count = lesser(shape.columns - x, grid.columns - column);
            std::copy_n(job.grid + grid.index(row, column), count, &patch[shape.index(y, x)]);
            x += count;
        }
    }
    Complex<Real>* out = job.planes.plane(tile.plane) + grid.index(tile.corner.row, tile.corner.column);
    for (int row = 0; row < tile_side; row += rows_at_once<lanes>) {
        for (int column = 0; column < tile_side; column += lanes / 2) {
            correlate_rows<Real, lanes>(job, tile, patch.data(), {row, column}, out);
        }
    }
}

} // namespace

template <class Real>
void CpuLoops::correlate(const ConvolveJob<Real>& job, const Progress& progress) {
    parallel_ranges(job.tile_count, 1, [&](std::size_t first, std::size_t last) {
        std::vector<Complex<Real>> patch;
        for (std::size_t index = first; index < last; ++index) {
            progress.throw_if_cancelled();
            vectorised([&](auto register_bytes) {
                correlate_tile<Real, register_bytes / sizeof(Real)>(job, job.tiles[index], patch);
            });
        }
    });
}

template void CpuLoops::correlate(const ConvolveJob<float>&, const Progress&);
template void CpuLoops::correlate(const ConvolveJob<double>&, const Progress&);

} // namespace phasor::radio
