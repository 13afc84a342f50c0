#pragma once
// What a detector decides. `cells(row, column, lane)` gives the power at an offset from the cell under test, or from
// one of its neighbours along the row; it is NaN where there is no cell.

#include "core/cfar/stencil.hpp"

#include <bit>
#include <cstdint>

namespace phasor::cfar {

/// In the order of the `detector` parameter's choices.
enum class Kind : std::uint8_t { os, ca, go, so };

/// The threshold is `alpha` times the noise estimate. For OS, that is the `rank`-th smallest cell, from 1.
struct Factor {
    double alpha;
    int rank;
};

struct Rule {
    Kind kind;
    Stencil stencil;
    Factor whole;          ///< for a cell that has all its reference cells
    const Factor* partial; ///< by the number that a cell has. GO and SO then act as CA
    float least_alpha;     ///< of all those

    [[nodiscard]] PHASOR_PORTABLE Factor factor(int count) const {
        return count == stencil.cells() ? whole : partial[count];
    }
};

template <int lanes, class Cells>
PHASOR_PORTABLE Lanes<int, lanes> count_present(const Cells& cells, const Stencil& stencil) {
    Lanes<int, lanes> count{};
    stencil.for_each_cell([&](int row, int column) {
        for_lanes<lanes>([&](int lane) { count[lane] += std::isnan(cells(row, column, lane)) ? 0 : 1; });
    });
    return count;
}

/// Sums afresh and in double, so that no strong cell can swallow a weak one.
template <int lanes, class Cells>
PHASOR_PORTABLE Lanes<double, lanes> mean_thresholds(const Cells& cells, const Rule& rule) {
    Lanes<double, lanes> near{};
    Lanes<double, lanes> far{};
    Lanes<int, lanes> count{};
    rule.stencil.for_each_cell([&](int row, int column) {
        const bool is_near = in_near_half(row, column);
        for_lanes<lanes>([&](int lane) {
            const float cell = cells(row, column, lane);
            const float present = std::isnan(cell) ? 0 : cell;
            near[lane] += is_near ? present : 0;
            far[lane] += is_near ? 0 : present;
            count[lane] += std::isnan(cell) ? 0 : 1;
        });
    });
    Lanes<double, lanes> thresholds;
    for (int lane = 0; lane < lanes; ++lane) {
        double sum = near[lane] + far[lane];
        if (rule.kind != Kind::ca && count[lane] == rule.stencil.cells()) {
            sum = 2 * (rule.kind == Kind::go ? greater(near[lane], far[lane]) : lesser(near[lane], far[lane]));
        }
        thresholds[lane] = rule.factor(count[lane]).alpha * sum / count[lane];
    }
    return thresholds;
}

/// Finds the ranked cell bit by bit, which needs no memory for a window of any size.
template <int lanes, class Cells>
PHASOR_PORTABLE Lanes<double, lanes> ranked_thresholds(const Cells& cells, const Rule& rule) {
    const auto count = count_present<lanes>(cells, rule.stencil);
    Lanes<int, lanes> rank;
    for (int lane = 0; lane < lanes; ++lane) {
        rank[lane] = rule.factor(count[lane]).rank;
    }
    Lanes<int, lanes> bits{};
    for (int bit = 1 << 30; bit > 0; bit /= 2) {
        Lanes<int, lanes> below{};
        rule.stencil.for_each_cell([&](int row, int column) {
            for_lanes<lanes>([&](int lane) {
                below[lane] += cells(row, column, lane) < std::bit_cast<float>(bits[lane] | bit) ? 1 : 0;
            });
        });
        for_lanes<lanes>([&](int lane) { bits[lane] |= below[lane] < rank[lane] ? bit : 0; });
    }
    Lanes<double, lanes> thresholds;
    for (int lane = 0; lane < lanes; ++lane) {
        thresholds[lane] = rule.factor(count[lane]).alpha * std::bit_cast<float>(bits[lane]);
    }
    return thresholds;
}

/// NaN for a cell with no reference cell.
template <int lanes, class Cells>
PHASOR_PORTABLE Lanes<double, lanes> thresholds_of(const Cells& cells, const Rule& rule) {
    return rule.kind == Kind::os ? ranked_thresholds<lanes>(cells, rule) : mean_thresholds<lanes>(cells, rule);
}

/// OS needs no threshold: a cell is above alpha times the k-th smallest exactly when it is above that for k cells.
template <class Cells>
PHASOR_PORTABLE bool is_detected(const Cells& cells, const Rule& rule) {
    const double power = cells(0, 0, 0);
    if (rule.kind != Kind::os) {
        return power > mean_thresholds<1>(cells, rule)[0];
    }
    // Nearly always the window is whole, and one pass is enough.
    for (int expected = rule.stencil.cells();;) {
        const Factor factor = rule.factor(expected);
        int present = 0;
        int beaten = 0;
        rule.stencil.for_each_cell([&](int row, int column) {
            const float cell = cells(row, column, 0);
            present += std::isnan(cell) ? 0 : 1;
            beaten += factor.alpha * cell < power ? 1 : 0;
        });
        if (present == expected) {
            return beaten >= factor.rank;
        }
        expected = present;
    }
}

} // namespace phasor::cfar
