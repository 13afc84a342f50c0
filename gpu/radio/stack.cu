#include "gpu/radio/loops.cuh"

namespace phasor::gpu {

template <class Real>
void RadioLoops::stack(const radio::StackJob<Real>& job, const Progress&) {
    // The planes lie in one or two runs of the ring's slots.
    const auto for_each_run = [&](auto work) {
        for (int plane = job.first_plane; plane < job.last_plane;) {
            const int count = lesser(job.last_plane - plane, job.planes.slots - plane % job.planes.slots);
            work(job.planes.plane(plane), count);
            plane += count;
        }
    };
    const Shape grid = job.planes.shape;
    for_each_run([&](Complex<Real>* planes, int count) { Cuda::fft(planes, grid, count); });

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
            [&](Complex<Real>* planes, int count) { Cuda::clear(planes, count * grid.size() * sizeof(*planes)); });
    }
}

template void RadioLoops::stack(const radio::StackJob<float>&, const Progress&);
template void RadioLoops::stack(const radio::StackJob<double>&, const Progress&);

} // namespace phasor::gpu
