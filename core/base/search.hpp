#pragma once

#include <numbers>

namespace phasor {

/// Where a function with one maximum between two limits has it, by golden section.
template <class Function>
double best_between(double low, double high, double tolerance, const Function& function) {
    constexpr double share = 2 - std::numbers::phi;
    double best = low + share * (high - low);
    double best_value = function(best);
    while (high - low > tolerance) {
        const bool upward = high - best > best - low;
        const double trial = best + share * ((upward ? high : low) - best);
        if (const double value = function(trial); value > best_value) {
            (upward ? low : high) = best;
            best = trial;
            best_value = value;
        } else {
            (upward ? high : low) = trial;
        }
    }
    return best;
}

} // namespace phasor
