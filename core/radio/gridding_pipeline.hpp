#pragma once

#include "core/base/progress.hpp"
#include "core/base/stage_timer.hpp"
#include "core/radio/facets.hpp"
#include "core/radio/image_steps.hpp"
#include "core/radio/w_kernels.hpp"

#include <algorithm>

namespace phasor::radio {

/// Carries out a plan, for every method but the direct sum. Facet by facet: sort the samples, spread a few slabs
/// onto their planes, and fold each finished plane into the image.
template <class Loops, class Real>
class GriddingPipeline {
    using Device = typename Loops::Device;
    template <class T>
    using Array = Buffer<T, Device>;

public:
    GriddingPipeline(const Plan& plan, const SampleView& samples, double weight_sum, StageTimer& timer,
                     Progress& progress)
        : plan_(plan), samples_(samples), timer_(timer), progress_(progress) {
        const KernelDesign uv = design_kernel(plan.uv_kernel);
        const KernelDesign w = design_kernel(plan.w.kernel);
        std::vector kernels{uv.kernel.as<Real>(), w.kernel.as<Real>()};
        if (plan.resampler) {
            kernels.push_back(design_kernel(*plan.resampler).kernel.as<Real>());
        }
        kernels_ = Array<Kernel<Real>>::copy_of(kernels);
        w_taper_ = w.taper;
        place_planes(w.nodes);
        row_gains_ = gains(uv.taper, plan.facet_shape.rows, plan.grid.rows, weight_sum);
        column_gains_ = gains(uv.taper, plan.facet_shape.columns, plan.grid.columns, 1);
        finish("kernels");
    }

    Array<Real> run() {
        working_ = Array<Real>::zeroed(plan_.working.shape.size());
        planes_ = Array<Complex<Real>>::zeroed(plan_.grid.size() * plan_.planes_held);
        if (plan_.w_kernels) {
            convolved_ = Array<Complex<Real>>::zeroed(plan_.grid.size());
        }
        finish("grid");
        for (std::size_t index = 0; index < plan_.facets.size(); ++index) {
            const Facet& facet = plan_.facets[index];
            if (facet.visible) {
                image_facet(facet, index);
            }
            const Correction correction{row_gains_.data() + plan_.facet_shape.rows / 2,
                                        column_gains_.data() + plan_.facet_shape.columns / 2, w_taper_,
                                        plan_.w.slab_depth};
            correct_facet<Device>(facet, correction, working_.data(), plan_.working.shape);
            finish("correct");
        }
        planes_ = {};
        if (!plan_.resampler) {
            return std::move(working_);
        }
        Array<Real> image(plan_.image.shape.size());
        Loops::resample(ResampleJob<Real>{plan_.image, plan_.working, plan_.surface, kernels_.data() + 2,
                                          working_.data(), image.data()});
        finish("resample");
        return image;
    }

    /// All the kernels that the run made, counted at their supports.
    [[nodiscard]] std::size_t kernel_bytes() const { return kernels_.bytes() + w_kernel_bytes_; }

private:
    void finish(const char* stage) {
        Device::wait();
        timer_.finish(stage);
        progress_.throw_if_cancelled();
    }

    void place_planes(const std::vector<double>& nodes) {
        std::vector<double> plane_w;
        for (int plane = 0; plane < plan_.w.planes(); ++plane) {
            const double node = plan_.w.slabs == 1 ? nodes[plane] : nodes.front() + plane;
            plane_w.push_back((node + 0.5) * plan_.w.slab_depth);
            supports_.push_back(plan_.w_kernels ? plan_.w_kernels->support(plane_w.back()) : 0);
        }
        plane_w.push_back(0); // for the grid that w-kernels have already corrected
        plane_w_ = Array<double>::copy_of(plane_w);
        resident_supports_ = Array<int>::copy_of(supports_);
    }

    [[nodiscard]] Array<double> gains(const Taper& taper, int pixels, int cells, double scale) const {
        std::vector<double> values;
        for (int offset = -pixels / 2; offset <= pixels / 2; ++offset) {
            const double x = 1.0 * offset / cells;
            values.push_back(scale * taper(x) * (plan_.w_kernels ? plan_.w_kernels->window(x) : 1));
        }
        return Array<double>::copy_of(values);
    }

    void image_facet(const Facet& facet, std::size_t index) {
        const Binning binning(plan_);
        Array<FacetRow> rows(samples_.shape.rows);
        project_rows<Device>(samples_, facet, plan_.w.slab_depth, rows.data());
        const SortOrder<Device> sort =
            Loops::sort(bin_keys<Device>(samples_, rows.data(), binning), binning.bin_count());
        const SortedSamples sorted{binning, samples_, rows.data(), sort.order.data(), sort.starts.data()};
        const std::vector<unsigned> starts = slab_starts<Device>(sorted);
        finish("sort");

        const PlaneRing<Real> ring{planes_.data(), plan_.grid, plan_.planes_held};
        const int depth = plan_.w.kernel.support;
        const int step = plan_.planes_held - depth + 1;
        for (int first = 0; first < binning.slabs; first += step) {
            const int last = lesser(first + step, binning.slabs);
            Loops::spread(SpreadJob<Real>{sorted, sort.keys.data(), starts[first], starts[last], kernels_.data(),
                                          kernels_.data() + 1, plan_.uv_kernel.support, depth, ring},
                          progress_);
            finish("grid");
            // No later slab reaches the planes before `last`.
            const int finished = last == binning.slabs ? plan_.w.planes() : last;
            if (plan_.w_kernels) {
                convolve(*plan_.w_kernels, facet, index == 0, sorted, ring, first, finished);
            } else {
                stack(facet, ring, first, finished, plane_w_.data());
            }
            progress_.report((static_cast<double>(index) + 1.0 * last / binning.slabs) /
                             static_cast<double>(plan_.facets.size()));
        }
        if (plan_.w_kernels) {
            stack(facet, {convolved_.data(), plan_.grid, 1}, 0, 1, plane_w_.data() + plan_.w.planes());
        }
    }

    void stack(const Facet& facet, const PlaneRing<Real>& ring, int first, int last, const double* plane_w) {
        const bool more = &facet != &plan_.facets.back() || last < plan_.w.planes();
        Loops::stack(StackJob<Real>{ring, first, last, plane_w, facet, working_.data(), plan_.working.shape, more},
                     progress_);
        finish("fft");
    }

    void convolve(const WKernels& kernels, const Facet& facet, bool is_first_facet, const SortedSamples& sorted,
                  const PlaneRing<Real>& ring, int first, int last) {
        const int count = last - first;
        const std::span supports = std::span(supports_).subspan(first, count);
        const int side = w_kernel_table_side(std::ranges::max(supports));
        const auto tables =
            w_kernel_tables<Real, Device>(kernels, kernels.shared ? central_facet(plan_.working) : facet, plan_.grid,
                                          plane_w_.data() + first, count, side);
        if (is_first_facet || !kernels.shared) {
            for (const std::size_t support : supports) {
                w_kernel_bytes_ += support * support * sizeof(Complex<Real>);
            }
        }
        finish("kernels");

        Array<PlaneTile> tiles(plan_.tiles().size() * count);
        const int occupied = list_occupied_tiles<Device>(sorted, plan_.w.kernel.support, first, count,
                                                         resident_supports_.data(), tiles.data());
        Loops::convolve(ConvolveJob<Real>{ring, tiles.data(), occupied, tables.data(), side, first, convolved_.data()},
                        progress_);
        finish("convolve");
    }

    const Plan& plan_;
    SampleView samples_;
    StageTimer& timer_;
    Progress& progress_;

    Array<Kernel<Real>> kernels_; ///< for uv, for w and for resampling
    Taper w_taper_;
    Array<double> row_gains_;
    Array<double> column_gains_;
    Array<double> plane_w_;
    std::vector<int> supports_; ///< of each plane's w-kernel
    Array<int> resident_supports_;
    std::size_t w_kernel_bytes_ = 0;

    Array<Real> working_;
    Array<Complex<Real>> planes_;
    Array<Complex<Real>> convolved_;
};

} // namespace phasor::radio
