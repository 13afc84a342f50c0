#include "gpu/radio/loops.cuh"

namespace phasor::gpu {

template <class Real>
void RadioLoops::resample(const radio::ResampleJob<Real>& job) {
    Cuda::for_each(job.to.shape, [job] __device__(int row, int column) {
        constexpr int taps = radio::max_support;
        const auto source = job.source(row, column);
        Real across[taps] = {};
        Real up[taps] = {};
        for (int term = 0; term < job.kernel->terms; ++term) {
#pragma unroll
            for (int tap = 0; tap < taps; ++tap) {
                const Real coefficient = job.kernel->coefficients[term][tap];
                across[tap] = across[tap] * source.across.offset + coefficient;
                up[tap] = up[tap] * source.up.offset + coefficient;
            }
        }
        const Real* line = job.working + job.from.shape.index(source.up.cell, source.across.cell);
        Real total = 0;
#pragma unroll
        for (int y = 0; y < taps; ++y, line += job.from.shape.columns) {
            Real sum = 0;
#pragma unroll
            for (int x = 0; x < taps; ++x) {
                sum += __ldg(line + x) * across[x];
            }
            total += sum * up[y];
        }
        job.image[job.to.shape.index(row, column)] = total;
    });
}

template void RadioLoops::resample(const radio::ResampleJob<float>&);
template void RadioLoops::resample(const radio::ResampleJob<double>&);

} // namespace phasor::gpu
