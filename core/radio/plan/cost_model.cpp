#include "core/radio/plan/cost_model.hpp"

#include "core/radio/plan/spreading.hpp"

#include <algorithm>

namespace phasor::radio {
namespace {

double size_of(Shape shape) {
    return static_cast<double>(shape.size());
}

} // namespace

double predicted_cost(const Plan& plan, const Workload& workload) {
    const CostRates& rates = workload.rates;
    const double samples = size_of(workload.samples);
    const double width = plan.double_precision ? 2 : 1;
    if (plan.method == Method::direct) {
        return samples * size_of(plan.image.shape) * rates.direct_term * width;
    }
    constexpr double typical_occupancy = 0.25;
    const int depth = plan.w.kernel.support;
    const double footprint = std::pow(plan.uv_kernel.support, 2);
    const double bins = size_of(plan.tiles()) * plan.w.slabs;
    const double flushed =
        lesser(samples * footprint, typical_occupancy * bins * std::pow(tile_side + plan.uv_kernel.support, 2));

    const double spreading =
        samples * (rates.sample + rates.tap * footprint * std::ceil(depth * width / rates.planes_per_tap)) +
        flushed * depth * rates.flushed_cell * width + bins * rates.bin;
    const double per_plane =
        (size_of(plan.grid) * rates.grid_cell + size_of(plan.facet_shape) * rates.screened_pixel) * width + rates.plane;
    const auto facets = static_cast<double>(std::ranges::count_if(plan.facets, &Facet::visible));
    return facets * (spreading + plan.w.planes() * per_plane + rates.facet) +
           (plan.resampler ? size_of(plan.image.shape) * rates.resampled_pixel * width : 0);
}

double predicted_bytes(const Plan& plan, const Workload& workload, bool cleans) {
    const auto real = static_cast<double>(plan.real_bytes());
    // CLEAN keeps the dirty image, the PSF, a residual and a restored image while it makes the next residual.
    const double image = size_of(plan.image.shape) * real * ((cleans ? 5 : 1) + (workload.adds_images ? 1 : 0));
    if (plan.method == Method::direct) {
        return image + size_of(plan.image.shape) * 2 * sizeof(double);
    }
    const double sorting =
        size_of(workload.samples) * (workload.rates.sort_bytes_per_sample + (cleans ? 2 * real : 0)) +
        1.0 * workload.samples.rows * sizeof(FacetRow) + size_of(plan.tiles()) * plan.w.slabs * 8;
    const auto grids = static_cast<double>(plan.grid_bytes() + plan.plane_bytes()); // one more as the FFT's scratch
    return image + (plan.resampler ? size_of(plan.working.shape) * real : 0) + sorting + grids;
}

} // namespace phasor::radio
