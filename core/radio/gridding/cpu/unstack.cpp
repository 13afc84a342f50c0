#include "core/device/fft.hpp"
#include "core/radio/gridding/cpu/loops.hpp"

#include <algorithm>

namespace phasor::radio {
namespace {

/// For every `fft_granule` rows of a plane, whether any sample reads there.
using Occupancy = std::vector<std::uint8_t>;

template <class Real>
Occupancy bands_read(const UnstackJob<Real>& job, int plane) {
    static_assert(fft_granule == tile_side);
    const int bands = job.planes.shape.rows / fft_granule;
    Occupancy read(bands, job.sorted == nullptr ? 1 : 0);
    for (int slab = greater(plane - job.depth + 1, 0);
         job.sorted != nullptr && slab <= lesser(plane, job.sorted->binning.slabs - 1); ++slab) {
        const Shape tiles = job.sorted->binning.tiles;
        const unsigned* starts = job.sorted->starts + slab * tiles.size();
        for (int band = 0; band < bands; ++band) {
            if (starts[tiles.index(band + 1, 0)] > starts[tiles.index(band, 0)]) {
                read[band] = read[(band + 1) % bands] = 1;
            }
        }
    }
    return read;
}

/// One column of the facet under a plane's screen, padded, with the facet's centre first.
template <class Real>
void fill_screened(const Facet& facet, double w, int column, const Real* pixels, Complex<Real>* line, int length) {
    vectorised([&](auto) {
        const Facet local = facet;
        const int below = local.centre.row - local.region.first.row;
        const int above = local.region.shape.rows - below;
        const auto fill = [&](int first, int count, const Real* from, Complex<Real>* to) {
#pragma GCC ivdep
            for (int i = 0; i < count; ++i) {
                const Complex<Real> value = UnstackJob<Real>::unscreened(from[i], w, local.residual(first + i, column));
                to[i].re = value.re;
                to[i].im = value.im;
            }
        };
        fill(0, above, pixels + below, line);
        std::fill(line + above, line + length - below, Complex<Real>{});
        fill(-below, below, pixels, line + length - below);
    });
}

/// The columns that the facet covers, counted from its centre and widened to whole strips.
struct Strips {
    int left;
    int right;
    int first;
    int count;

    explicit Strips(const Facet& facet)
        : left(facet.region.first.column - facet.centre.column), right(left + facet.region.shape.columns),
          first(-divide_up(-left, fft_granule) * fft_granule), count(divide_up(right - first, fft_granule)) {}
};

/// Transforms along v, and keeps only the rows that will be read.
template <class Real>
void fill_strip(const UnstackJob<Real>& job, const std::vector<Occupancy>& occupancy, int start,
                ColumnStrip<Real>& strip, const Progress& progress) {
    const Shape grid = job.planes.shape;
    const Region region = job.facet.region;
    const Strips strips(job.facet);
    const Shape layout{strip.width, region.shape.rows};
    std::vector<Real> columns(layout.size());
    for (int row = 0; row < region.shape.rows; ++row) {
        const Real* pixels = job.image + job.image_shape.index(region.first.row + row, job.facet.centre.column);
        for (int i = greater(strips.left - start, 0); i < lesser(strips.right - start, strip.width); ++i) {
            columns[layout.index(i, row)] = pixels[start + i];
        }
    }
    const LineFft<Real> fft(grid.rows);
    for (int plane = job.first_plane; plane < job.last_plane; ++plane) {
        progress.throw_if_cancelled();
        const Occupancy& read = occupancy[plane - job.first_plane];
        if (std::ranges::count(read, 1) == 0) {
            continue;
        }
        for (int i = 0; i < strip.width; ++i) {
            fill_screened(job.facet, job.plane_w[plane], start + i, &columns[layout.index(i, 0)], strip.column(i),
                          grid.rows);
            fft(strip.column(i));
        }
        strip.store(job.planes.plane(plane) + wrapped(start, grid.columns), grid, strip.width, read);
    }
}

} // namespace

template <class Real>
void CpuLoops::unstack(const UnstackJob<Real>& job, const Progress& progress) {
    const Shape grid = job.planes.shape;
    std::vector<Occupancy> occupancy;
    for (int plane = job.first_plane; plane < job.last_plane; ++plane) {
        occupancy.push_back(bands_read(job, plane));
    }
    const Strips strips(job.facet);
    parallel_ranges(strips.count, 1, [&](std::size_t first, std::size_t last) {
        ColumnStrip<Real> strip(grid.rows);
        for (std::size_t index = first; index < last; ++index) {
            fill_strip(job, occupancy, strips.first + static_cast<int>(index) * fft_granule, strip, progress);
        }
    });

    const Shape tasks{job.last_plane - job.first_plane, grid.rows / fft_granule};
    const LineFft<Real> fft(grid.columns);
    parallel_for(tasks.size(), [&](std::size_t task) {
        progress.throw_if_cancelled();
        const auto [plane, band] = tasks.pixel(task);
        for (int row = band * fft_granule; occupancy[plane][band] != 0 && row < (band + 1) * fft_granule; ++row) {
            Complex<Real>* cells = job.planes.plane(job.first_plane + plane) + grid.index(row, 0);
            std::fill(cells + strips.right, cells + grid.columns + strips.left, Complex<Real>{});
            fft(cells);
        }
    });
}

template void CpuLoops::unstack(const UnstackJob<float>&, const Progress&);
template void CpuLoops::unstack(const UnstackJob<double>&, const Progress&);

} // namespace phasor::radio
