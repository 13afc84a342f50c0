#include "core/unwrap/solver/flow_network.hpp"

namespace phasor::unwrap {

FlowNetwork::FlowNetwork(const Grid& image_grid, Arc* edges, std::span<const Residue> residues)
    : grid(image_grid), arcs(edges), holes(1), storage_(Buffer<Node, Cpu>::zeroed(grid.size())), charges_(grid.size()) {
    const std::ptrdiff_t stride = grid.stride();
    const auto down = static_cast<std::ptrdiff_t>(grid.size());
    moves = {{{stride, -1, 1}, {-stride, -stride - 1, -1}, {1, down - stride, -1}, {-1, down - stride - 1, 1}}};
    nodes = storage_.data();
    // The first corner is on the border, so its hole is the outside.
    for (auto corner = static_cast<Index>(grid.index(0, 0)); corner < grid.size(); ++corner) {
        if (arcs[corner - 1].weight() == 0 && nodes[corner].hole == 0) {
            fill_hole(corner);
        }
    }
    for (const Residue& residue : residues) {
        add_charge(node_of(residue.corner), residue.charge);
    }
}

void FlowNetwork::fill_hole(Index seed) {
    const auto number = static_cast<Index>(holes.size());
    Hole& hole = holes.emplace_back(Hole{seed, 0, place(seed), place(seed)});
    nodes[seed].hole = number;
    for (std::vector waiting{seed}; !waiting.empty();) {
        const Index corner = waiting.back();
        waiting.pop_back();
        bool is_on_rim = false;
        for (const Move& move : moves) {
            const auto next = static_cast<Index>(corner + move.to);
            if (arcs[corner + move.arc].weight() != 0) {
                is_on_rim = true;
            } else if (next >= grid.index(0, 0) && next < grid.size() && nodes[next].hole == 0) {
                nodes[next].hole = number;
                waiting.push_back(next);
            }
        }
        if (is_on_rim && number != outside) {
            const Pixel here = place(corner);
            hole.rim.push_back(corner);
            hole.low = {lesser(hole.low.row, here.row), lesser(hole.low.column, here.column)};
            hole.high = {greater(hole.high.row, here.row), greater(hole.high.column, here.column)};
        }
    }
}

void FlowNetwork::add_charge(Index node, int amount) {
    if (nodes[node].hole == 0) {
        charges_[node] = static_cast<std::int8_t>(charges_[node] + amount);
    } else if (nodes[node].hole != outside) {
        holes[nodes[node].hole].charge += amount;
    }
}

} // namespace phasor::unwrap
