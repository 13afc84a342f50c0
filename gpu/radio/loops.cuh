#pragma once

#include "core/base/progress.hpp"
#include "core/radio/gridding/loops.hpp"
#include "core/radio/plan/cost_model.hpp"
#include "gpu/runtime/cuda.cuh"

namespace phasor::gpu {

/// The GPU's side of core/radio/gridding/loops.hpp.
struct RadioLoops {
    using Device = Cuda;

    static constexpr int direct_lanes = 1;
    static constexpr int direct_tasks = 1 << 18;

    static radio::CostRates rates();
    static radio::SortOrder<Cuda> sort(Buffer<unsigned, Cuda> keys, int bins);

    template <class Real>
    static void spread(const radio::SpreadJob<Real>& job, const Progress& progress);
    template <class Real>
    static void stack(const radio::StackJob<Real>& job, const Progress& progress);
    template <class Real>
    static void convolve(const radio::ConvolveJob<Real>& job, const Progress& progress);
    template <class Real>
    static void resample(const radio::ResampleJob<Real>& job);

    template <class Real>
    static void degrid(const radio::DegridJob<Real>& job, const Progress& progress);
    template <class Real>
    static void unstack(const radio::UnstackJob<Real>& job, const Progress& progress);
    template <class Real>
    static void correlate(const radio::ConvolveJob<Real>& job, const Progress& progress);
    template <class Real>
    static void unresample(const radio::ResampleJob<Real>& job);
};

template <class Real>
__device__ void add_to_grid(Complex<Real>* cell, Complex<Real> value) {
#if __CUDA_ARCH__ >= 900
    if constexpr (std::is_same_v<Real, float>) {
        atomicAdd(reinterpret_cast<float2*>(cell), make_float2(value.re, value.im));
    } else
#endif
    {
        atomicAdd(&cell->re, value.re);
        atomicAdd(&cell->im, value.im);
    }
}

} // namespace phasor::gpu
