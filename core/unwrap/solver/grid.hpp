#pragma once
// Inside the unwrappers, phase is a 16-bit angle and cycles are whole numbers, so no rounding can change a decision.

#include "core/base/shape.hpp"

#include <cstdint>

namespace phasor::unwrap {

inline constexpr int turn = 1 << 16;

/// An angle and a level of quality, in one word so that loops over them vectorise.
struct Sample {
    static constexpr int no_data = 0xFFFF;

    std::int32_t word;

    /// Whole turns in `angle` are dropped. Level 0 is the best.
    PHASOR_PORTABLE static Sample make(int angle, int level) {
        return {static_cast<std::int32_t>(static_cast<unsigned>(angle) << 16U) | level};
    }

    [[nodiscard]] PHASOR_PORTABLE int angle() const { return word >> 16; }
    [[nodiscard]] PHASOR_PORTABLE int level() const { return word & no_data; }
    [[nodiscard]] PHASOR_PORTABLE bool is_valid() const { return level() != no_data; }
};

/// The wrapped difference.
PHASOR_PORTABLE inline int step_between(Sample from, Sample to) {
    return Sample::make(to.angle() - from.angle(), 0).angle();
}

/// The cycles that `to` needs beyond those of `from`, for their difference to be the wrapped one.
PHASOR_PORTABLE inline int cycles_between(Sample from, Sample to) {
    return (step_between(from, to) - (to.angle() - from.angle())) / turn;
}

/// A pixel's place in the unwrappers' arrays. They have a border with no data, so no loop needs to test for an edge.
/// Edge 2p joins pixel p to the next column, and edge 2p + 1 to the next row.
using Index = std::uint32_t;

struct Grid {
    Shape image;

    [[nodiscard]] PHASOR_PORTABLE int stride() const { return image.columns + 1; }
    [[nodiscard]] PHASOR_PORTABLE Shape bordered() const { return {image.rows + 3, stride()}; }
    [[nodiscard]] PHASOR_PORTABLE std::size_t size() const { return bordered().size(); }
    [[nodiscard]] PHASOR_PORTABLE std::size_t index(int row, int column) const {
        return bordered().index(row + 1, 1) + column;
    }
    [[nodiscard]] PHASOR_PORTABLE Index far_end(Index edge) const { return edge / 2 + (edge % 2 == 0 ? 1 : stride()); }
};

/// A pixel's place in a tree: it has `cycles` more than `parent`. A root is its own parent. One word holds both, so
/// that a thread never sees half of a change.
struct Link {
    using Word = unsigned long long;

    Index parent;
    int cycles;

    PHASOR_PORTABLE static Link from(Word word) { return {static_cast<Index>(word), static_cast<int>(word >> 32U)}; }
    [[nodiscard]] PHASOR_PORTABLE Word word() const { return Word{static_cast<unsigned>(cycles)} << 32U | parent; }
};

/// An edge of the flow problem, in one word. Its cost is weight x deviation^2.
struct Arc {
    static constexpr int most_weight = 4095;
    static constexpr int most_cycles = 511;
    static constexpr int unit = 256; ///< of deviations, to a turn

    std::int32_t word;

    /// `bias` is the deviation with no cycles. A weight of zero is for an edge with no data.
    PHASOR_PORTABLE static Arc make(int cycles, int bias, int weight) {
        return {cycles * (1 << 22) + (bias + 512) * (1 << 12) + weight};
    }

    [[nodiscard]] PHASOR_PORTABLE int cycles() const { return word >> 22; }
    [[nodiscard]] PHASOR_PORTABLE int weight() const { return word & most_weight; }
    /// Of the unwrapped difference from the one expected there.
    [[nodiscard]] PHASOR_PORTABLE int deviation() const { return (word >> 12 & 1023) - 512 + unit * cycles(); }
    /// What one cycle more or less adds to the cost, over twice the unit.
    [[nodiscard]] int cost_of(int change) const { return weight() * (change * deviation() + unit / 2); }
    void add(int change) { word += change * (1 << 22); }
};

} // namespace phasor::unwrap
