#pragma once

#include "core/device/tiling.hpp"
#include "core/unwrap/solver/angles.hpp"

namespace phasor::unwrap {

/// The flow's costs along one axis, for box_filter. An edge is expected to have the circular mean of the differences
/// around it, and starts with the cycles that bring it nearest to that.
template <bool has_coherence>
struct ArcCosts {
    static constexpr int terms = 3;
    static constexpr bool takes_largest = false;

    Grid grid;
    Pixel step;
    const float* coherence;
    float looks;
    Arc* arcs; ///< of this axis, by pixel

    [[nodiscard]] PHASOR_PORTABLE Lanes<float, terms> at(TileCells phase) const {
        const Complex<float> z = phasor_of(wrapped_turns(phase(step.row, step.column, 0) - phase(0, 0, 0)));
        return {{z.norm(), z.re, z.im}};
    }

    /// In square radians, and no more than that of a uniform phase.
    [[nodiscard]] PHASOR_PORTABLE float phase_variance(float gamma) const {
        return lesser((1 - gamma * gamma) / (2 * looks * gamma * gamma + 1e-6F), static_cast<float>(pi * pi / 3));
    }

    PHASOR_PORTABLE void finish(int row, int column, TileCells phase, const Lanes<float, terms>& sums) const {
        const Complex<float> sum{sums[1], sums[2]};
        const float agreement = sum.norm() / greater(sums[0] * sums[0], 1.0F);
        float variance = (1 - agreement) / std::sqrt(agreement + 0.02F); // near -ln(agreement)
        if constexpr (has_coherence) {
            const float* here = coherence + grid.image.index(row, 0);
            // The last row has no next one, and its own edges make do with their near end.
            const float* next = coherence + lesser(grid.image.index(row + step.row, step.column),
                                                   grid.image.size() - grid.image.columns);
            variance = phase_variance(here[column]) + phase_variance(next[column]);
        }
        const float from = phase(0, 0, 0);
        const float to = phase(step.row, step.column, 0);
        const float bias =
            static_cast<float>(angle_of(to) - angle_of(from)) * (1.0F * Arc::unit / turn) - turns_of(sum) * Arc::unit;
        const int whole_bias = static_cast<int>(std::rint(bias));
        const int weight = static_cast<int>(clamped(200 / (variance + 0.05F), 1.0F, 1.0F * Arc::most_weight));
        const int cycles = -((whole_bias + Arc::unit / 2) >> 8);
        (arcs + grid.index(row, 0))[column].word =
            std::isnan(from + to) ? 0 : Arc::make(cycles, whole_bias, weight).word;
    }
};

/// The cycles around the corner that a pixel shares with those before it in both axes. `arcs` has the edges to the
/// next column for all pixels, and then those to the next row.
PHASOR_PORTABLE inline int residue_at(const Arc* arcs, const Grid& grid, std::size_t corner) {
    const Arc* down = arcs + grid.size();
    const std::size_t above = corner - grid.stride();
    return arcs[above - 1].cycles() + down[above].cycles() - arcs[corner - 1].cycles() - down[above - 1].cycles();
}

} // namespace phasor::unwrap
