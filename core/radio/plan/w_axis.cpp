#include "core/radio/plan/w_axis.hpp"

#include "core/radio/plan/scarce_planes.hpp"

#include <algorithm>

namespace phasor::radio {
namespace {

constexpr double most_slabs = 1 << 16;

WAxis make_axis(KernelKind kind, int support, int slabs, double w_max, double reach) {
    const double depth = w_max / slabs;
    return {{kind, support, depth * reach}, slabs, depth};
}

} // namespace

WAxisChoices::WAxisChoices(const KernelLimits& limits) : limits_(limits) {
    for (int support = 1; support <= max_support; ++support) {
        for (const KernelKind kind : {KernelKind::chebyshev, KernelKind::tapered}) {
            if (const auto band = widest_band(kind, support, limits)) {
                widest_.push_back({kind, support, *band});
            }
        }
        if (!widest_.empty() && widest_.back().kind == KernelKind::tapered && widest_.back().band > 0.38) {
            break;
        }
    }
}

std::vector<WAxis> WAxisChoices::accurate(double w_max, double reach) const {
    std::vector<WAxis> axes;
    for (const KernelSpec& kernel : widest_) {
        const double slabs = greater(std::ceil(w_max * reach / kernel.band), 1.0);
        if (slabs <= (kernel.kind == KernelKind::chebyshev ? 1 : most_slabs)) {
            axes.push_back(make_axis(kernel.kind, kernel.support, static_cast<int>(slabs), w_max, reach));
            if (slabs == 1) {
                break; // wider kernels only add planes
            }
        }
    }
    return axes;
}

std::optional<int> WAxisChoices::fewest_planes(double w_max, double reach) const {
    const std::vector<WAxis> axes = accurate(w_max, reach);
    return axes.empty() ? std::nullopt : std::optional(std::ranges::min(axes, {}, &WAxis::planes).planes());
}

WAxis WAxisChoices::with_planes(int planes, const WProfile& profile, double reach) const {
    const auto axis_for = [&](int support) {
        const int slabs = planes - support + 1;
        return make_axis(slabs == 1 ? KernelKind::chebyshev : KernelKind::tapered, support, slabs, profile.w_max(),
                         reach);
    };
    for (const WAxis& enough : accurate(profile.w_max(), reach)) {
        if (enough.planes() <= planes && enough.kernel.kind == KernelKind::tapered) {
            return axis_for(enough.kernel.support);
        }
        if (enough.planes() <= planes) { // spare planes: a regular kernel of that width is then at least as good
            return axis_for(lesser(planes, enough.kernel.support + 1));
        }
    }
    return place_scarce_planes(planes, profile, reach, widest_.back().support, limits_);
}

WAxis truncating_w_axis(int planes, double w_max) {
    return {{}, planes, w_max / greater(planes - 1, 1)};
}

std::vector<double> plane_positions(const WAxis& axis, const std::vector<double>& nodes) {
    std::vector<double> positions(axis.planes());
    for (int plane = 0; plane < axis.planes(); ++plane) {
        const double node = axis.slabs == 1 ? nodes[plane] : nodes.front() + plane;
        positions[plane] = axis.start.value_or(0) + (node + 0.5) * axis.slab_depth;
    }
    return positions;
}

} // namespace phasor::radio
