#pragma once

#include "core/radio/gridding/gridding_setup.hpp"

namespace phasor::radio {

/// Carries out a plan, for every method but the direct sum. Facet by facet: sort the samples, spread a few slabs
/// onto their planes, and fold each finished plane into the image.
template <class Loops, class Real, class Device = typename Loops::Device>
Buffer<Real, Device> grid_image(const GriddingSetup<Loops, Real>& setup) {
    const Plan& plan = setup.plan;
    auto working = Buffer<Real, Device>::zeroed(plan.working.shape.size());
    auto planes = Buffer<Complex<Real>, Device>::zeroed(plan.grid.size() * plan.planes_held);
    auto convolved =
        plan.w_kernels ? Buffer<Complex<Real>, Device>::zeroed(plan.grid.size()) : Buffer<Complex<Real>, Device>();
    const PlaneRing<Real> ring{planes.data(), plan.grid, plan.planes_held};
    setup.finish("grid");

    const auto stack = [&](const StackJob<Real>& job) {
        Loops::stack(job, setup.progress);
        setup.finish("fft");
    };
    const auto image_facet = [&](const Facet& facet) {
        const auto sorted = setup.sort(facet);
        for (int first = 0; first < plan.w.slabs; first += setup.slab_step()) {
            const int last = lesser(first + setup.slab_step(), plan.w.slabs);
            Loops::spread(setup.spread_job(sorted, first, last, ring), setup.progress);
            setup.finish("grid");
            // No later slab reaches the planes before `last`.
            const int finished = last == plan.w.slabs ? plan.w.planes() : last;
            if (plan.w_kernels) {
                setup.with_w_kernels(facet, sorted, ring, first, finished, convolved.data(),
                                     [&](const ConvolveJob<Real>& job) { Loops::convolve(job, setup.progress); });
            } else {
                stack(setup.stack_job(facet, ring, first, finished, working.data()));
            }
            setup.report(facet, last);
        }
        if (plan.w_kernels) {
            stack(setup.stack_job(facet, convolved.data(), working.data()));
        }
    };
    for (const Facet& facet : plan.facets) {
        if (facet.visible) {
            image_facet(facet);
        }
        setup.correct(facet, working.data());
    }
    planes = {};
    if (!plan.resampler) {
        return working;
    }
    Buffer<Real, Device> image(plan.image.shape.size());
    Loops::resample(setup.resample_job(working.data(), image.data()));
    setup.finish("resample");
    return image;
}

/// The adjoint of `grid_image`: its steps transposed, in the opposite order. Samples of no weight get zero.
template <class Loops, class Real, class Device = typename Loops::Device>
Buffer<Complex<Real>, Device> predict_samples(const GriddingSetup<Loops, Real>& setup, Buffer<Real, Device> working,
                                              std::size_t samples) {
    const Plan& plan = setup.plan;
    if (plan.resampler) {
        auto image = std::exchange(working, Buffer<Real, Device>::zeroed(plan.working.shape.size()));
        Loops::unresample(setup.resample_job(working.data(), image.data()));
        setup.finish("resample");
    }
    auto predicted = Buffer<Complex<Real>, Device>::zeroed(samples);
    Buffer<Complex<Real>, Device> planes(plan.grid.size() * plan.planes_held);
    Buffer<Complex<Real>, Device> transformed(plan.w_kernels ? plan.grid.size() : 0);
    const PlaneRing<Real> ring{planes.data(), plan.grid, plan.planes_held};
    const int depth = plan.w.kernel.support;

    const auto unstack = [&](const StackJob<Real>& job, const SortedSamples* readers) {
        Loops::unstack(UnstackJob<Real>{job, readers, depth}, setup.progress);
        setup.finish("fft");
    };
    const auto predict_facet = [&](const Facet& facet) {
        setup.correct(facet, working.data());
        const auto sorted = setup.sort(facet);
        if (plan.w_kernels) {
            unstack(setup.stack_job(facet, transformed.data(), working.data()), nullptr);
        }
        for (int first = 0, ready = 0; first < plan.w.slabs; first += setup.slab_step()) {
            const int last = lesser(first + setup.slab_step(), plan.w.slabs);
            const int first_new = std::exchange(ready, last + depth - 1);
            if (plan.w_kernels) {
                setup.with_w_kernels(facet, sorted, ring, first_new, ready, transformed.data(),
                                     [&](const ConvolveJob<Real>& job) { Loops::correlate(job, setup.progress); });
            } else {
                unstack(setup.stack_job(facet, ring, first_new, ready, working.data()), &sorted.samples);
            }
            Loops::degrid(DegridJob<Real>{setup.spread_job(sorted, first, last, ring), predicted.data()},
                          setup.progress);
            setup.finish("degrid");
            setup.report(facet, last);
        }
    };
    for (const Facet& facet : plan.facets) {
        if (facet.visible) {
            predict_facet(facet);
        }
    }
    return predicted;
}

} // namespace phasor::radio
