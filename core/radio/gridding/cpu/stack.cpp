#include "core/device/fft.hpp"
#include "core/radio/gridding/cpu/loops.hpp"

#include <algorithm>

namespace phasor::radio {
namespace {

/// For every `fft_granule` rows of a plane, whether anything was gridded there.
using Occupancy = std::vector<std::uint8_t>;

template <class Real>
bool is_all_zero(const Complex<Real>* row, int columns) {
    return row->is_zero() && std::memcmp(row, row + 1, (columns - 1) * sizeof(Complex<Real>)) == 0;
}

/// Transforms along u, skipping empty rows: a plane holds only a part of the uv coverage.
template <class Real>
std::vector<Occupancy> transform_rows(const StackJob<Real>& job, const Progress& progress) {
    const Shape grid = job.planes.shape;
    const int bands = grid.rows / fft_granule;
    std::vector occupancy(job.last_plane - job.first_plane, Occupancy(bands));
    const LineFft<Real> fft(grid.columns);
    parallel_for(occupancy.size() * bands, [&](std::size_t task) {
        progress.throw_if_cancelled();
        const auto plane = static_cast<int>(task / bands);
        const auto band = static_cast<int>(task % bands);
        for (int row = band * fft_granule; row < (band + 1) * fft_granule; ++row) {
            Complex<Real>* cells = job.planes.plane(job.first_plane + plane) + grid.index(row, 0);
            if (!is_all_zero(cells, grid.columns)) {
                fft(cells);
                occupancy[plane][band] = 1;
            }
        }
    });
    return occupancy;
}

/// Adds one transformed column, under its plane's screen, to the sums for that column of the facet.
template <class Real>
void add_screened(const Facet& facet, double w, int column, const Complex<Real>* line, int length, Real* sums) {
    vectorised([&](auto) {
        const Facet local = facet;
        const int below = local.centre.row - local.region.first.row;
        const auto add = [&](int first, int count, const Complex<Real>* values, Real* out) {
#pragma GCC ivdep
            for (int i = 0; i < count; ++i) {
                out[i] += StackJob<Real>::screened({values[i].re, values[i].im}, w, local.residual(first + i, column));
            }
        };
        add(-below, below, line + length - below, sums);
        add(0, local.region.shape.rows - below, line, sums + below);
    });
}

/// Transforms along v, only in the columns that the facet keeps, and screens them while they are in cache.
template <class Real>
void add_columns(const StackJob<Real>& job, const std::vector<Occupancy>& occupancy, const Progress& progress) {
    constexpr int width = ColumnStrip<Real>::width;
    const Shape grid = job.planes.shape;
    const Region region = job.facet.region;
    const int left = region.first.column - job.facet.centre.column; // columns count from the facet's centre
    const int right = left + region.shape.columns;
    const int leftmost = -divide_up(-left, width) * width;
    parallel_ranges(divide_up(right - leftmost, width), 1, [&](std::size_t first_strip, std::size_t last_strip) {
        ColumnStrip<Real> strip(grid.rows);
        const LineFft<Real> fft(grid.rows);
        const Shape layout{width, region.shape.rows};
        std::vector<Real> sums(layout.size());
        for (std::size_t index = first_strip; index < last_strip; ++index) {
            const int start = leftmost + static_cast<int>(index) * width;
            const int first = greater(left - start, 0);
            const int last = lesser(right - start, width);
            std::ranges::fill(sums, Real{0});
            for (int plane = job.first_plane; plane < job.last_plane; ++plane) {
                progress.throw_if_cancelled();
                const Occupancy& occupied = occupancy[plane - job.first_plane];
                if (std::ranges::count(occupied, 1) == 0) {
                    continue;
                }
                strip.load(job.planes.plane(plane) + wrapped(start, grid.columns), grid, width, occupied);
                strip.transform(fft);
                for (int i = first; i < last; ++i) {
                    add_screened(job.facet, job.plane_w[plane], start + i, strip.column(i), grid.rows,
                                 &sums[layout.index(i, 0)]);
                }
            }
            for (int row = 0; row < region.shape.rows; ++row) {
                Real* pixels = job.image + job.image_shape.index(region.first.row + row, job.facet.centre.column);
                for (int i = first; i < last; ++i) {
                    pixels[start + i] += sums[layout.index(i, row)];
                }
            }
        }
    });
}

template <class Real>
void clear_planes(const StackJob<Real>& job, const std::vector<Occupancy>& occupancy) {
    const std::size_t bands = occupancy.front().size();
    const std::size_t band_size = job.planes.shape.size() / bands;
    parallel_for(occupancy.size() * bands, [&](std::size_t task) {
        if (occupancy[task / bands][task % bands] != 0) {
            Complex<Real>* plane = job.planes.plane(job.first_plane + static_cast<int>(task / bands));
            std::memset(plane + task % bands * band_size, 0, band_size * sizeof(Complex<Real>));
        }
    });
}

} // namespace

template <class Real>
void CpuLoops::stack(const StackJob<Real>& job, const Progress& progress) {
    const std::vector<Occupancy> occupancy = transform_rows(job, progress);
    add_columns(job, occupancy, progress);
    if (job.planes_are_needed_again) {
        clear_planes(job, occupancy);
    }
}

template void CpuLoops::stack(const StackJob<float>&, const Progress&);
template void CpuLoops::stack(const StackJob<double>&, const Progress&);

} // namespace phasor::radio
