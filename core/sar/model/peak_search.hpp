#pragma once

#include "core/base/search.hpp"

#include <cmath>

namespace phasor::sar {

/// Where a function has the highest of its maxima between two limits, if none is narrower than `step`.
template <class Function>
double highest_between(double low, double high, double step, const Function& function) {
    double best = low;
    double most = -HUGE_VAL;
    for (int index = 0; low + index * step <= high; ++index) {
        if (const double value = function(low + index * step); value > most) {
            most = value;
            best = low + index * step;
        }
    }
    return best_between(best - step, best + step, step / 500, function);
}

} // namespace phasor::sar
