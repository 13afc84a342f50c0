#include "core/radio/engine/w_views.hpp"

#include "core/device/cpu.hpp"
#include "core/image/device_raster.hpp"
#include "core/radio/engine/measurements.hpp"
#include "core/radio/gridding/w_kernels.hpp"
#include "core/radio/plan/facets.hpp"
#include "core/radio/plan/w_axis.hpp"

namespace phasor::radio {
namespace {

std::vector<double> planes_of(const Plan& plan) {
    return plane_positions(plan.w, design_kernel(plan.w.kernel).nodes);
}

} // namespace

Chart w_distribution(const Job& job, const Visibilities& visibilities) {
    constexpr int bins = 60;
    const SkySurface tilt = job.plan.surface;
    const bool is_tilted = tilt.a != 0 || tilt.b != 0;
    const double width = greater<double>(is_tilted ? job.coverage.tilted_w_max : job.coverage.w_max, 1e-9) / bins;
    Series samples{"samples", Series::Style::line, std::vector<double>(bins), std::vector<double>(bins)};
    double count = 0;
    visit_some_samples(visibilities, job.rule.selection, [&](const Row& row, double scale) {
        if (const double bin = std::abs(row.w - tilt.a * row.u - tilt.b * row.v) * scale / width; bin < bins) {
            ++samples.y[static_cast<std::size_t>(bin)];
            ++count;
        }
    });
    for (int bin = 0; bin < bins; ++bin) {
        samples.x[bin] = (bin + 0.5) * width;
        samples.y[bin] *= 100 / greater(count, 1.0);
    }
    Chart chart{"w and its planes", is_tilted ? "|w| from the fitted plane (λ)" : "|w| (λ)", "%", {std::move(samples)}};
    if (job.plan.w_planes() > 0) {
        chart.series.push_back(
            {"planes", Series::Style::points, planes_of(job.plan), std::vector<double>(job.plan.w_planes())});
    }
    return chart;
}

std::shared_ptr<const Raster> w_kernel_sheet(const Plan& plan, const WKernels& kernels) {
    const std::vector<double> all = planes_of(plan);
    const int count = lesser(plan.w.planes(), 16);
    std::vector<double> plane_w(count);
    std::vector<int> supports(count);
    for (int index = 0; index < count; ++index) {
        plane_w[index] = all[index * (all.size() - 1) / greater(count - 1, 1)];
        supports[index] = kernels.support(plane_w[index]);
    }
    const Facet facet =
        kernels.shared ? central_facet(plan.working)
                       : std::ranges::max(plan.facets, {}, [](const Facet& one) { return std::hypot(one.l, one.m); });
    const int pitch = std::ranges::max(supports) + 2;
    const int side = w_kernel_table_side(pitch);
    const auto tables =
        w_kernel_tables<float, Cpu>(kernels, facet, plan.grid, plane_w.data(), supports.data(), count, side);

    const auto across = static_cast<int>(std::ceil(std::sqrt(count)));
    return raster_of<float, Cpu>(
        {divide_up(count, across) * pitch, across * pitch}, Reading::decibels, [&](int row, int column) {
            const int index = row / pitch * across + column / pitch;
            const int corner = side / 2 - pitch / 2;
            const float power =
                index < count
                    ? tables
                          .data()[Shape{side, side}.index(index * side + corner + row % pitch, corner + column % pitch)]
                          .norm()
                    : 0;
            return power > 0 ? power : no_value;
        });
}

} // namespace phasor::radio
