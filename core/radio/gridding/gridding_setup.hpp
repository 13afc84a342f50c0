#pragma once

#include "core/base/stage_timer.hpp"
#include "core/radio/gridding/image_steps.hpp"
#include "core/radio/gridding/w_kernels.hpp"
#include "core/radio/plan/facets.hpp"
#include "core/radio/plan/w_axis.hpp"

#include <algorithm>

namespace phasor::radio {

/// What imaging and prediction share: a plan's tables on the device, and the steps that are the same both ways.
template <class Loops, class Real>
class GriddingSetup {
    using Device = typename Loops::Device;
    template <class T>
    using Array = Buffer<T, Device>;

public:
    /// The samples as one facet sees them.
    struct Sorted {
        Array<FacetRow> rows;
        SortOrder<Device> sort;
        SortedSamples samples;
        std::vector<unsigned> slab_starts;
    };

    /// The pixels are divided by `scale`.
    GriddingSetup(const Plan& to_follow, const SampleView& samples, double scale, StageTimer& timer, Progress& watcher)
        : plan(to_follow), progress(watcher), samples_(samples), timer_(timer) {
        const KernelDesign uv = design_kernel(plan.uv_kernel);
        const KernelDesign w = design_kernel(plan.w.kernel);
        std::vector kernels{uv.kernel.as<Real>(), w.kernel.as<Real>()};
        if (plan.resampler) {
            kernels.push_back(design_kernel(*plan.resampler).kernel.as<Real>());
        }
        kernels_ = Array<Kernel<Real>>::copy_of(kernels);
        w_taper_ = w.taper;
        place_planes(plane_positions(plan.w, w.nodes));
        row_gains_ = gains(uv.taper, plan.facet_shape.rows, plan.grid.rows, scale);
        column_gains_ = gains(uv.taper, plan.facet_shape.columns, plan.grid.columns, 1);
        finish("kernels");
    }

    void finish(const char* stage) const {
        Device::wait();
        timer_.finish(stage);
        progress.throw_if_cancelled();
    }

    /// How many slabs are done at a time.
    [[nodiscard]] int slab_step() const { return plan.planes_held - plan.w.kernel.support + 1; }

    [[nodiscard]] Sorted sort(const Facet& facet) const {
        const Binning binning(plan);
        Array<FacetRow> rows(samples_.shape.rows);
        project_rows<Device>(samples_, facet, plan.w.slab_depth, rows.data());
        SortOrder<Device> order = Loops::sort(bin_keys<Device>(samples_, rows.data(), binning), binning.bin_count());
        const SortedSamples sorted{binning,
                                   samples_,
                                   rows.data(),
                                   order.order.data(),
                                   order.starts.data(),
                                   facet.lowering * plan.w.slab_depth};
        std::vector<unsigned> starts = slab_starts<Device>(sorted);
        finish("sort");
        return {std::move(rows), std::move(order), sorted, std::move(starts)};
    }

    [[nodiscard]] SpreadJob<Real> spread_job(const Sorted& sorted, int first_slab, int last_slab,
                                             const PlaneRing<Real>& ring) const {
        return {sorted.samples,
                sorted.sort.keys.data(),
                sorted.slab_starts[first_slab],
                sorted.slab_starts[last_slab],
                kernels_.data(),
                kernels_.data() + 1,
                plan.uv_kernel.support,
                plan.w.kernel.support,
                ring};
    }

    [[nodiscard]] StackJob<Real> stack_job(const Facet& facet, const PlaneRing<Real>& ring, int first, int last,
                                           Real* working) const {
        const bool more = &facet != &plan.facets.back() || last < plan.w.planes();
        return {ring, first, last, plane_w_.data(), facet, working, plan.working.shape, more};
    }

    /// For the one grid of a plan with w-kernels, which needs no screen.
    [[nodiscard]] StackJob<Real> stack_job(const Facet& facet, Complex<Real>* grid, Real* working) const {
        return {
            {grid, plan.grid, 1},         0, 1, plane_w_.data() + plan.w.planes(), facet, working, plan.working.shape,
            &facet != &plan.facets.back()};
    }

    [[nodiscard]] ResampleJob<Real> resample_job(Real* working, Real* image) const {
        return {plan.image, plan.working, plan.surface, kernels_.data() + 2, working, image};
    }

    void correct(const Facet& facet, Real* working) const {
        correct_facet<Device>(facet,
                              {row_gains_.data() + plan.facet_shape.rows / 2,
                               column_gains_.data() + plan.facet_shape.columns / 2, w_taper_, plan.w.slab_depth},
                              working, plan.working.shape);
        finish("correct");
    }

    /// Makes the w-kernels of some planes, and calls `use(job)` for those that have tables of one size.
    template <class Use>
    void with_w_kernels(const Facet& facet, const Sorted& sorted, const PlaneRing<Real>& ring, int first, int last,
                        Complex<Real>* grid, Use use) const {
        for (int count = 0; plan.w_kernels && first < last; first += count) {
            const int side = table_sides_[first];
            count = static_cast<int>(std::find_if(table_sides_.begin() + first, table_sides_.begin() + last,
                                                  [&](int other) { return other != side; }) -
                                     table_sides_.begin()) -
                    first;
            const auto tables = w_kernel_tables<Real, Device>(
                *plan.w_kernels, plan.w_kernels->shared ? central_facet(plan.working) : facet, plan.grid,
                plane_w_.data() + first, supports_.data() + first, count, side);
            finish("kernels");
            Array<PlaneTile> tiles(plan.tiles().size() * count);
            const int occupied = list_occupied_tiles<Device>(sorted.samples, plan.w.kernel.support, first, count,
                                                             supports_.data(), tiles.data());
            use(ConvolveJob<Real>{ring, tiles.data(), occupied, tables.data(), side, first, grid});
            finish("convolve");
        }
    }

    void report(const Facet& facet, int slabs_done) const {
        progress.report((static_cast<double>(&facet - plan.facets.data()) + 1.0 * slabs_done / plan.w.slabs) /
                        static_cast<double>(plan.facets.size()));
    }

    /// All the kernels that a run makes, counted at their supports.
    [[nodiscard]] std::size_t kernel_bytes() const {
        return kernels_.bytes() + w_kernel_cells_ * sizeof(Complex<Real>) *
                                      (plan.w_kernels && plan.w_kernels->shared ? 1 : plan.facets.size());
    }

    const Plan& plan;
    Progress& progress;

private:
    void place_planes(std::vector<double> plane_w) {
        if (plan.w_kernels) {
            std::vector<int> supports;
            for (const double w : plane_w) {
                supports.push_back(plan.w_kernels->support(w));
                w_kernel_cells_ += Shape{supports.back(), supports.back()}.size();
            }
            // Planes that imaging finishes together share a size, since each size costs a plan for the FFT.
            const int last_batch = (plan.w.slabs - 1) / slab_step() * slab_step();
            for (int plane = 0; plane < plan.w.planes(); ++plane) {
                const int first = lesser(plane / slab_step() * slab_step(), last_batch);
                const int count = first == last_batch ? plan.w.planes() - first : slab_step();
                table_sides_.push_back(
                    w_kernel_table_side(std::ranges::max(std::span(supports).subspan(first, count))));
            }
            supports_ = Array<int>::copy_of(supports);
        }
        plane_w.push_back(0); // for the grid that w-kernels have already corrected
        plane_w_ = Array<double>::copy_of(plane_w);
    }

    [[nodiscard]] Array<double> gains(const Taper& taper, int pixels, int cells, double scale) const {
        std::vector<double> values;
        for (int offset = -pixels / 2; offset <= pixels / 2; ++offset) {
            const double x = 1.0 * offset / cells;
            values.push_back(scale * taper(x) * (plan.w_kernels ? plan.w_kernels->window(x) : 1));
        }
        return Array<double>::copy_of(values);
    }

    SampleView samples_;
    StageTimer& timer_;
    Array<Kernel<Real>> kernels_; ///< for uv, for w and for resampling
    Taper w_taper_;
    Array<double> row_gains_;
    Array<double> column_gains_;
    Array<double> plane_w_;
    Array<int> supports_; ///< of each plane's w-kernel
    std::vector<int> table_sides_;
    std::size_t w_kernel_cells_ = 0;
};

} // namespace phasor::radio
