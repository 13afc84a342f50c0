#pragma once

#include "core/base/progress.hpp"
#include "core/device/cpu.hpp"
#include "core/radio/gridding/loops.hpp"
#include "core/radio/plan/cost_model.hpp"

namespace phasor::radio {

/// The CPU's side of loops.hpp.
struct CpuLoops {
    using Device = Cpu;

    static constexpr int direct_lanes = 16;
    static constexpr int direct_tasks = 256;

    static CostRates rates();
    static SortOrder<Cpu> sort(Buffer<unsigned, Cpu> keys, int bins);

    template <class Real>
    static void spread(const SpreadJob<Real>& job, const Progress& progress);
    template <class Real>
    static void stack(const StackJob<Real>& job, const Progress& progress);
    template <class Real>
    static void convolve(const ConvolveJob<Real>& job, const Progress& progress);
    template <class Real>
    static void resample(const ResampleJob<Real>& job);

    template <class Real>
    static void degrid(const DegridJob<Real>& job, const Progress& progress);
    template <class Real>
    static void unstack(const UnstackJob<Real>& job, const Progress& progress);
    template <class Real>
    static void correlate(const ConvolveJob<Real>& job, const Progress& progress);
    template <class Real>
    static void unresample(const ResampleJob<Real>& job);
};

} // namespace phasor::radio
