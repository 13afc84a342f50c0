#pragma once
// The edges that a forest is grown along. Keys are all different, so the best forest is unique.

#include "core/unwrap/solver/grid.hpp"

namespace phasor::unwrap {

/// A weight, and below it the edge's number. That is scrambled, or equal weights would make very long chains.
struct Key {
    using Word = unsigned long long;
    static constexpr Word none = ~Word{0};

    PHASOR_PORTABLE static Word of(unsigned weight, Index edge) {
        return Word{weight} << 32U | static_cast<Index>(edge * 0x9E3779B1U);
    }
    PHASOR_PORTABLE static Index edge(Word key) {
        return static_cast<Index>(key) * 0x0E8B2F51U;
    } // the factor's inverse
};

/// An edge is as bad as its two pixels and its own step together.
struct QualityEdges {
    Grid grid;
    const Sample* samples;
    int levels;

    [[nodiscard]] PHASOR_PORTABLE Key::Word key(std::size_t near, std::size_t far, Index edge) const {
        const Sample a{samples[near].word};
        const Sample b{samples[far].word};
        const int step = step_between(a, b);
        const unsigned weight = a.level() + b.level() + static_cast<unsigned>(step < 0 ? -step : step) * levels / turn;
        return Key::of(weight, edge) | (greater(a.level(), b.level()) == Sample::no_data ? Key::none : 0);
    }

    [[nodiscard]] PHASOR_PORTABLE int cycles(Index edge) const {
        return cycles_between(samples[edge / 2], samples[grid.far_end(edge)]);
    }
};

/// Once the flow has balanced every residue, all forests give the same cycles. These weights gather short runs along
/// the rows and then stack them, which takes few rounds.
struct BalancedEdges {
    Grid grid;
    const Sample* samples;
    const Arc* arcs;

    [[nodiscard]] PHASOR_PORTABLE Key::Word key(std::size_t near, std::size_t far, Index edge) const {
        const unsigned place = static_cast<Index>(near) % 16;
        const unsigned weight = edge % 2 == 0 ? (place == 15 ? 64 : place) : 16 + place;
        return Key::of(weight, edge) |
               (greater(samples[near].level(), samples[far].level()) == Sample::no_data ? Key::none : 0);
    }

    [[nodiscard]] PHASOR_PORTABLE int cycles(Index edge) const {
        return arcs[edge % 2 * grid.size() + edge / 2].cycles();
    }
};

} // namespace phasor::unwrap
