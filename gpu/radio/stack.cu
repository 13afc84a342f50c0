#include "gpu/radio/loops.cuh"

namespace phasor::gpu {
namespace {

/// The planes lie in one or two runs of the ring's slots.
template <class Real, class Work>
void for_each_run(const radio::StackJob<Real>& job, Work work) {
    for (int plane = job.first_plane; plane < job.last_plane;) {
        const int count = lesser(job.last_plane - plane, job.planes.slots - plane % job.planes.slots);
        work(job.planes.plane(plane), count);
        plane += count;
    }
}

} // namespace

template <class Real>
void RadioLoops::stack(const radio::StackJob<Real>& job, const Progress&) {
    const Shape grid = job.planes.shape;
    for_each_run(job, [&](Complex<Real>* planes, int count) { Cuda::fft(planes, grid, count); });

    Cuda::for_each(job.facet.region.shape, [job] __device__(int row, int column) {
        const Pixel pixel{job.facet.region.first.row + row, job.facet.region.first.column + column};
        const int y = pixel.row - job.facet.centre.row;
        const int x = pixel.column - job.facet.centre.column;
        const std::size_t cell =
            job.planes.shape.index(wrapped(y, job.planes.shape.rows), wrapped(x, job.planes.shape.columns));
        const double residual = job.facet.residual(y, x);
        Real sum = 0;
        for (int plane = job.first_plane; plane < job.last_plane; ++plane) {
            sum += job.screened(job.planes.plane(plane)[cell], job.plane_w[plane], residual);
        }
        job.image[job.image_shape.index(pixel.row, pixel.column)] += sum;
    });

    if (job.planes_are_needed_again) {
        for_each_run(
            job, [&](Complex<Real>* planes, int count) { Cuda::clear(planes, count * grid.size() * sizeof(*planes)); });
    }
}

template <class Real>
void RadioLoops::unstack(const radio::UnstackJob<Real>& job, const Progress&) {
    const Shape grid = job.planes.shape;
    Cuda::for_each(grid, [job, grid] __device__(int row, int column) {
        const Region& region = job.facet.region;
        const Pixel centre{job.facet.centre.row - region.first.row, job.facet.centre.column - region.first.column};
        const int y = centre.row + row < region.shape.rows ? row : row - grid.rows;
        const int x = centre.column + column < region.shape.columns ? column : column - grid.columns;
        const Real pixel = region.shape.holds(centre.row + y, centre.column + x)
                               ? job.image[job.image_shape.index(job.facet.centre.row + y, job.facet.centre.column + x)]
                               : 0;
        const double residual = pixel != 0 ? job.facet.residual(y, x) : 0;
        for (int plane = job.first_plane; plane < job.last_plane; ++plane) {
            job.planes.plane(plane)[grid.index(row, column)] =
                pixel != 0 ? job.unscreened(pixel, job.plane_w[plane], residual) : Complex<Real>{};
        }
    });
    for_each_run(job, [&](Complex<Real>* planes, int count) { Cuda::fft(planes, grid, count); });
}

template void RadioLoops::unstack(const radio::UnstackJob<float>&, const Progress&);
template void RadioLoops::unstack(const radio::UnstackJob<double>&, const Progress&);
template void RadioLoops::stack(const radio::StackJob<float>&, const Progress&);
template void RadioLoops::stack(const radio::StackJob<double>&, const Progress&);

} // namespace phasor::gpu
