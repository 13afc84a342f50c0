#pragma once

#include "core/device/buffer.hpp"
#include "core/device/cpu.hpp"
#include "core/unwrap/solver/grid.hpp"

#include <array>

namespace phasor::unwrap {

struct Residue {
    Index corner;
    int charge;
};

/// The flow's graph. A node is a corner between four pixels, numbered as the last of them. Moving a unit of charge to
/// the next corner changes the cycles of the edge that it crosses.
struct FlowNetwork {
    struct Node {
        std::int64_t potential;
        Index slot; ///< in the latest search that reached it
        Index hole; ///< 0 for none
    };

    /// The corners around an area with no data, which act as one node: the first.
    struct Hole {
        Index node;
        int charge;
        Pixel low;
        Pixel high;
        std::vector<Index> rim;
    };

    struct Move {
        std::ptrdiff_t to;  ///< from a corner's number to the next corner's
        std::ptrdiff_t arc; ///< and to the arc's
        int change;
    };

    /// The hole around the image. It takes or gives any charge.
    static constexpr Index outside = 1;

    FlowNetwork(const Grid& image_grid, Arc* edges, std::span<const Residue> residues);

    [[nodiscard]] Pixel place(Index corner) const { return grid.bordered().pixel(corner - 1); }
    [[nodiscard]] Index node_of(Index corner) const {
        return nodes[corner].hole == 0 ? corner : holes[nodes[corner].hole].node;
    }
    [[nodiscard]] int charge(Index node) const {
        return nodes[node].hole == 0 ? charges_[node] : holes[nodes[node].hole].charge;
    }
    void add_charge(Index node, int amount);

    Grid grid;
    Arc* arcs;
    std::array<Move, 4> moves;
    Node* nodes;
    std::vector<Hole> holes;

private:
    void fill_hole(Index seed);

    Buffer<Node, Cpu> storage_;
    std::vector<std::int8_t> charges_;
};

} // namespace phasor::unwrap
