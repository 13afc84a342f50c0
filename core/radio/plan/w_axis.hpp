#pragma once

#include "core/radio/plan/plan.hpp"
#include "core/radio/plan/w_profile.hpp"

namespace phasor::radio {

// `reach` is the largest residual of any facet: times w, it is the phase in turns that the planes must follow.

/// The ways to cover |w| <= w_max within given limits, each with the fewest planes for its kernel.
class WAxisChoices {
public:
    explicit WAxisChoices(const KernelLimits& limits);

    [[nodiscard]] std::vector<WAxis> accurate(double w_max, double reach) const;
    [[nodiscard]] std::optional<int> fewest_planes(double w_max, double reach) const;
    /// Exactly so many planes: with the narrowest kernel that meets the limits, or else where they do most good.
    [[nodiscard]] WAxis with_planes(int planes, const WProfile& profile, double reach) const;

private:
    KernelLimits limits_;
    std::vector<KernelSpec> widest_; ///< by rising support
};

/// The classic scheme: evenly spaced planes from 0 to w_max, and each sample on the one below it.
WAxis truncating_w_axis(int planes, double w_max);

/// The w of each plane, from its kernel's nodes.
std::vector<double> plane_positions(const WAxis& axis, const std::vector<double>& nodes);

} // namespace phasor::radio
