#include "gpu/radio/loops.cuh"

namespace phasor::gpu {
namespace {

/// A thread to a sample. Sorted neighbours read the same cells, so the caches serve nearly every load.
template <class Real, int support = 1>
void launch(const radio::DegridJob<Real>& job) {
    if constexpr (support < radio::max_support) {
        if (job.support > support) {
            return launch<Real, support + 1>(job);
        }
    }
    Cuda::for_each_index(job.last - job.first, [job] __device__(std::size_t place) {
        const radio::SortedSamples& sorted = job.sorted;
        const unsigned index = sorted.order[job.first + place];
        const radio::Bin bin = sorted.binning.bin(job.keys[job.first + place]);
        const auto placed = sorted.place(sorted.template fetch<Real, false>(index), bin);
        const Shape grid = job.planes.shape;

        Real across[support] = {};
        Real up[support] = {};
        for (int term = 0; term < job.uv_kernel->terms; ++term) {
#pragma unroll
            for (int tap = 0; tap < support; ++tap) {
                const Real coefficient = job.uv_kernel->coefficients[term][tap];
                across[tap] = across[tap] * placed.across.offset + coefficient;
                up[tap] = up[tap] * placed.up.offset + coefficient;
            }
        }
        const Pixel first{bin.corner.row + placed.up.cell, bin.corner.column + placed.across.cell};
        Complex<Real> total{};
        for (int plane = 0; plane < job.depth; ++plane) {
            const Complex<Real>* cells = job.planes.plane(bin.slab + plane);
            Complex<Real> on_plane{};
#pragma unroll
            for (int y = 0; y < support; ++y) {
                const Complex<Real>* line = cells + grid.index(wrapped(first.row + y - grid.rows, grid.rows), 0);
                Complex<Real> sum{};
#pragma unroll
                for (int x = 0; x < support; ++x) {
                    sum += line[wrapped(first.column + x - grid.columns, grid.columns)] * across[x];
                }
                on_plane += sum * up[y];
            }
            total += on_plane * job.w_kernel->weight(plane, placed.depth_offset);
        }
        job.add(index, total * placed.value);
    });
}

} // namespace

template <class Real>
void RadioLoops::degrid(const radio::DegridJob<Real>& job, const Progress&) {
    launch(job);
}

template void RadioLoops::degrid(const radio::DegridJob<float>&, const Progress&);
template void RadioLoops::degrid(const radio::DegridJob<double>&, const Progress&);

} // namespace phasor::gpu
