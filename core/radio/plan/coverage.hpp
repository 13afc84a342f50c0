#pragma once

#include "core/base/shape.hpp"
#include "core/base/units.hpp"
#include "core/base/value.hpp"
#include "core/radio/data/geometry.hpp"
#include "core/radio/data/selection.hpp"

#include <cstdint>
#include <optional>

namespace phasor::radio {

/// What the planner needs to know of the weighted samples. Extents are in wavelengths.
struct Coverage {
    double weight_sum = 0;
    std::uint64_t used = 0;
    std::uint64_t too_long = 0; ///< left out, because the cell cannot resolve their fringes
    float u_max = 0;
    float v_max = 0;
    float w_max = 0;
    float tilted_w_max = 0; ///< of w - a u - b v, for the fitted plane

    PHASOR_PORTABLE void merge(const Coverage& other) {
        weight_sum += other.weight_sum;
        used += other.used;
        too_long += other.too_long;
        u_max = greater(u_max, other.u_max);
        v_max = greater(v_max, other.v_max);
        w_max = greater(w_max, other.w_max);
        tilted_w_max = greater(tilted_w_max, other.tilted_w_max);
    }
};

enum class Weighting : std::uint8_t { natural, uniform, briggs };

struct WeightingRule {
    Weighting scheme = Weighting::natural;
    double robust = 0;
    Shape size; ///< of the image, which sets the cells that density is counted in
    double cell = 0;
    double taper = 0; ///< the full width at half maximum of the Gaussian that the image is smoothed with
    std::optional<Selection> selection;
};

} // namespace phasor::radio
