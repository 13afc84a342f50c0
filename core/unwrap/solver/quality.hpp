#pragma once
// The quality measures, for box_filter. Each gives a badness from 0 to 1.

#include "core/device/tiling.hpp"
#include "core/unwrap/solver/angles.hpp"

namespace phasor::unwrap {

/// Writes pixels with their badness quantised.
struct Grader {
    Grid grid;
    Sample* samples;
    int levels;

    PHASOR_PORTABLE void grade(int row, int column, float turns, float badness) const {
        const int level =
            static_cast<int>(std::rint(clamped(or_zero(badness), 0.0F, 1.0F) * static_cast<float>(levels - 1)));
        (samples + grid.index(row, 0))[column].word =
            Sample::make(angle_of(turns), std::isnan(turns) ? Sample::no_data : level).word;
    }
};

struct DerivativeVariance : Grader {
    static constexpr int terms = 5;
    static constexpr bool takes_largest = false;

    [[nodiscard]] PHASOR_PORTABLE static Lanes<float, terms> at(TileCells phase) {
        const float across = wrapped_turns(phase(0, 1, 0) - phase(0, 0, 0));
        const float down = wrapped_turns(phase(1, 0, 0) - phase(0, 0, 0));
        const float present = std::isnan(across + down) ? 0 : 1;
        const float x = or_zero(across) * present;
        const float y = or_zero(down) * present;
        return {{present, x, x * x, y, y * y}};
    }

    PHASOR_PORTABLE void finish(int row, int column, TileCells phase, const Lanes<float, terms>& sums) const {
        const float share = 1 / greater(sums[0], 1.0F);
        const auto deviation = [&](float sum, float squares) {
            return std::sqrt(greater((squares - sum * sum * share) * share, 0.0F));
        };
        grade(row, column, phase(0, 0, 0), sums[0] < 2 ? 1 : deviation(sums[1], sums[2]) + deviation(sums[3], sums[4]));
    }
};

struct PseudoCorrelation : Grader {
    static constexpr int terms = 3;
    static constexpr bool takes_largest = false;

    [[nodiscard]] PHASOR_PORTABLE static Lanes<float, terms> at(TileCells phase) {
        const Complex<float> z = phasor_of(phase(0, 0, 0));
        return {{z.norm(), z.re, z.im}};
    }

    PHASOR_PORTABLE void finish(int row, int column, TileCells phase, const Lanes<float, terms>& sums) const {
        grade(row, column, phase(0, 0, 0), 1 - std::sqrt(Complex<float>{sums[1], sums[2]}.norm()) / sums[0]);
    }
};

struct MaximumGradient : Grader {
    static constexpr int terms = 1;
    static constexpr bool takes_largest = true;

    [[nodiscard]] PHASOR_PORTABLE static Lanes<float, terms> at(TileCells phase) {
        const auto size = [&](float next) { return or_zero(std::abs(wrapped_turns(next - phase(0, 0, 0)))); };
        return {{greater(size(phase(0, 1, 0)), size(phase(1, 0, 0)))}};
    }

    PHASOR_PORTABLE void finish(int row, int column, TileCells phase, const Lanes<float, terms>& largest) const {
        grade(row, column, phase(0, 0, 0), 2 * largest[0]);
    }
};

} // namespace phasor::unwrap
