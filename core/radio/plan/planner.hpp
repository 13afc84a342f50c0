#pragma once

// Decides how an image is made: its method, facets, planes, grids and kernels. A tolerance goes in, and a costed plan
// comes out.

#include "core/radio/plan/cost_model.hpp"
#include "core/radio/plan/coverage.hpp"
#include "core/radio/plan/w_profile.hpp"

namespace phasor::radio {

/// In the order of the `precision` parameter's choices.
enum class Precision : std::uint8_t { automatic, single, twofold };

/// The least error that rounding lets a plan promise.
constexpr double best_accuracy(Precision precision) {
    return precision == Precision::single ? 3e-6 : 1e-11;
}

/// What the user asks for. Whatever is empty is the planner's to choose.
struct ImagingRequest {
    Lattice image;
    Method method = Method::automatic;
    std::optional<int> facets;
    std::optional<int> w_planes;
    bool classic_kernels = false;
    double accuracy = 1e-4;
    Precision precision = Precision::automatic;
    bool must_predict = false;         ///< which the direct sum does not
    std::optional<WProfile> w_profile; ///< for placing `w_planes`, should they be too few
};

/// The cheapest plan that does what is asked and fits in memory. Throws an Error that says why there is none.
Plan plan_imaging(const ImagingRequest& request, const Coverage& coverage, const SkySurface& tilt,
                  const Workload& workload);

/// The usual rule for w-facets: w_max T / (2 sqrt(facets)), for an image T radians wide.
int suggested_w_planes(double w_max, double image_width, int facets);

/// One line for the user.
std::string describe(const Plan& plan);

} // namespace phasor::radio
