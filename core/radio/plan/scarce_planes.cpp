#include "core/radio/plan/scarce_planes.hpp"

namespace phasor::radio {
namespace {

constexpr double rungs_per_octave = 8; ///< bands are tried on a fixed ladder, so that kernels are measured once
constexpr double widest_lobatto_band = 4;
/// A kernel's error swings over the field, and is steep at a facet's centre. Counting it this many times keeps it below
/// that of the samples left outside, which falls steadily, wherever the sources are.
constexpr double kernel_caution = 3;

/// The mean square error of the samples outside `low` to `high`, against that of the image.
double error_outside(const WProfile& profile, double low, double high, double reach) {
    double sum = 0;
    for (const auto& [w, power] : profile.shares()) {
        // The phase error grows from zero at a facet's centre to this at its corners. Past a quarter turn or so the
        // sample is simply wrong, and to be less far out gains nothing.
        const double at_corner = 2 * pi * 2 * reach * (w - clamped(w, low, high));
        sum += power * lesser(at_corner * at_corner / 3, 2.0);
    }
    return sum;
}

/// The same for the kernel's own error, wherever in their slabs the samples fall.
double error_within(const WProfile& profile, const WAxis& axis, const KernelErrors& errors) {
    double sum = 0;
    for (const auto& [w, power] : profile.shares()) {
        const auto depth = clamped<double>((w - axis.start.value_or(0)) / axis.slab_depth, 0, axis.slabs);
        const double step = (depth - lesser<double>(std::floor(depth), axis.slabs - 1)) * KernelErrors::steps;
        sum += power * greater(errors.squared_by_offset.at(static_cast<std::size_t>(step)),
                               errors.squared_by_offset.at(static_cast<std::size_t>(std::ceil(step))));
    }
    return kernel_caution * kernel_caution * sum;
}

/// Half-way to the best place for one plane. That has most of the gain, and does no harm where the profile misleads.
double middle_of(const WProfile& profile, double reach) {
    double best = 0;
    double least_error = error_outside(profile, 0, 0, reach);
    for (const WProfile::Share& share : profile.shares()) {
        if (const double error = error_outside(profile, share.w, share.w, reach); error < least_error) {
            least_error = error;
            best = share.w;
        }
    }
    return best / 2;
}

} // namespace

WAxis place_scarce_planes(int planes, const WProfile& profile, double reach, int widest_support,
                          const KernelLimits& limits) {
    const double middle = middle_of(profile, reach);
    const double next_to_no_depth = 1e-9 * profile.w_max();
    WAxis best{{KernelKind::flat, 1, 0}, planes, next_to_no_depth, middle};
    double least_error = error_outside(profile, middle, middle, reach);

    for (int support = 2; support <= lesser(planes, max_support); ++support) {
        const int slabs = planes - support + 1;
        if (slabs > 1 && support > widest_support) {
            continue;
        }
        const KernelKind kind = slabs == 1 ? KernelKind::lobatto : KernelKind::tapered;
        const double unaliased = slabs == 1 ? lesser(support / 3.0, widest_lobatto_band) : widest_regular_band;
        const double widest = lesser(unaliased, profile.w_max() * reach / slabs * std::exp2(1 / rungs_per_octave));
        for (auto rung = static_cast<int>(std::floor(std::log2(widest) * rungs_per_octave));; --rung) {
            const KernelSpec kernel{kind, support, std::exp2(rung / rungs_per_octave), true};
            const double span = slabs * kernel.band / reach;
            const double start = greater(middle - span / 2, 0.0);
            const double outside = error_outside(profile, start, start + span, reach);
            if (outside >= least_error || span < slabs * next_to_no_depth) {
                break; // narrower parts leave out still more
            }
            const WAxis axis{kernel, slabs, span / slabs, start};
            const KernelErrors& errors = errors_of(kernel);
            const double error = outside + error_within(profile, axis, errors);
            if (error < least_error && errors.achieved.within({HUGE_VAL, limits.gain, limits.cancellation})) {
                least_error = error;
                best = axis;
            }
        }
    }
    return best;
}

} // namespace phasor::radio
