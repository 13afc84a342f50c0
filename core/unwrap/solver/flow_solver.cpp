// Successive shortest paths with potentials. A search that stays inside one tile cannot touch another's, so tiles work
// at once; a search that would leave its tile waits for a larger one. Every path is thus a true shortest path, and
// the tiles do not change the optimum.

#include "core/unwrap/solver/flow_solver.hpp"

#include <algorithm>

namespace phasor::unwrap {
namespace {

class Searcher {
public:
    /// It settles only corners strictly between `low` and `high`.
    Searcher(FlowNetwork& network, Pixel low, Pixel high, const Progress& progress)
        : network_(network), low_(low), high_(high), progress_(progress) {}

    /// Moves one unit of a node's charge to the nearest opposite one, or to the outside. Returns false, having changed
    /// nothing, if that takes it out of its tile or past `most_steps`.
    bool discharge(Index source, std::size_t most_steps) {
        sign_ = network_.charge(source) > 0 ? 1 : -1;
        visits_.assign(1, {.node = source});
        queue_.assign(1, {0, 0});
        if (!is_inside(source)) {
            return false;
        }
        network_.nodes[source].slot = 0;
        for (std::size_t steps = 0; steps < most_steps;) {
            std::ranges::pop_heap(queue_, std::greater());
            const Index slot = queue_.back().second;
            queue_.pop_back();
            const Index node = visits_[slot].node;
            if (visits_[slot].is_settled) {
                continue;
            }
            if (network_.nodes[node].hole != FlowNetwork::outside && !is_inside(node)) {
                return false;
            }
            if (network_.nodes[node].hole == FlowNetwork::outside || sign_ * network_.charge(node) < 0) {
                augment(slot);
                return true;
            }
            settle(slot);
            if (++steps % 0x4000 == 0) {
                progress_.throw_if_cancelled();
            }
        }
        return false;
    }

private:
    struct Visit {
        std::int64_t distance;
        Arc* arc; ///< that it was reached across
        Index node;
        Index parent;
        int change;
        bool is_settled;
    };

    [[nodiscard]] bool holds(Pixel place) const {
        return place.row > low_.row && place.row < high_.row && place.column > low_.column &&
               place.column < high_.column;
    }

    [[nodiscard]] bool is_inside(Index node) const {
        const Index hole = network_.nodes[node].hole;
        return hole == 0 ? holds(network_.place(node))
                         : hole != FlowNetwork::outside && holds(network_.holes[hole].low) &&
                               holds(network_.holes[hole].high);
    }

    void settle(Index slot) {
        visits_[slot].is_settled = true;
        const FlowNetwork::Node& node = network_.nodes[visits_[slot].node];
        const std::int64_t level = visits_[slot].distance + sign_ * node.potential;
        if (node.hole == 0) {
            relax_around(visits_[slot].node, slot, level);
        }
        for (const Index corner : network_.holes[node.hole].rim) {
            relax_around(corner, slot, level);
        }
    }

    void relax_around(Index corner, Index parent, std::int64_t level) {
        for (const FlowNetwork::Move& move : network_.moves) {
            Arc* arc = network_.arcs + corner + move.arc;
            if (arc->weight() == 0) {
                continue;
            }
            const Index next = network_.node_of(static_cast<Index>(corner + move.to));
            FlowNetwork::Node& node = network_.nodes[next];
            const int change = sign_ * move.change;
            const Visit visit{level + arc->cost_of(change) - sign_ * node.potential, arc, next, parent, change};
            // Other tiles may be looking at a hole that is not all in this one, so it gets a new slot each time.
            const bool is_own = node.hole == 0 || is_inside(next);
            auto slot = static_cast<Index>(visits_.size());
            if (is_own && node.slot < slot && visits_[node.slot].node == next) {
                if (visit.distance >= visits_[node.slot].distance) {
                    continue;
                }
                visits_[slot = node.slot] = visit;
            } else {
                visits_.push_back(visit);
                if (is_own) {
                    node.slot = slot;
                }
            }
            queue_.emplace_back(visit.distance, slot);
            std::ranges::push_heap(queue_, std::greater());
        }
    }

    void augment(Index end) {
        for (const Visit& visit : visits_) {
            if (visit.is_settled) {
                network_.nodes[visit.node].potential += sign_ * (visit.distance - visits_[end].distance);
            }
        }
        for (Index slot = end; slot != 0; slot = visits_[slot].parent) {
            if (std::abs(visits_[slot].arc->cycles()) == Arc::most_cycles) {
                throw Error("the flow needs over 500 cycles between two neighbouring pixels; use the quality method");
            }
            visits_[slot].arc->add(visits_[slot].change);
        }
        network_.add_charge(visits_[0].node, -sign_);
        network_.add_charge(visits_[end].node, sign_);
    }

    FlowNetwork& network_;
    Pixel low_;
    Pixel high_;
    const Progress& progress_;
    int sign_ = 1; ///< from a negative charge, the search runs against the flow
    std::vector<Visit> visits_;
    std::vector<std::pair<std::int64_t, Index>> queue_;
};

struct Pass {
    int side;
    int shift;
    std::size_t most_steps;
};

void run_pass(FlowNetwork& network, const std::vector<Index>& charged, Pass pass, const Progress& progress) {
    const Shape corners = network.grid.bordered();
    const Shape tiles = Shape{corners.rows + pass.shift, corners.columns + pass.shift}.in_tiles({pass.side, pass.side});
    std::vector<std::vector<Index>> by_tile(tiles.size());
    for (const Index node : charged) {
        const Pixel place = network.place(node);
        by_tile[tiles.index((place.row + pass.shift) / pass.side, (place.column + pass.shift) / pass.side)].push_back(
            node);
    }
    parallel_for(tiles.size(), [&](std::size_t tile) {
        const Pixel low{tiles.pixel(tile).row * pass.side - pass.shift,
                        tiles.pixel(tile).column * pass.side - pass.shift};
        Searcher searcher(network, low, {low.row + pass.side - 1, low.column + pass.side - 1}, progress);
        for (const Index node : by_tile[tile]) {
            while (network.charge(node) != 0 && searcher.discharge(node, pass.most_steps)) {
            }
            progress.throw_if_cancelled();
        }
    });
}

} // namespace

void balance_residues(const Grid& grid, Arc* arcs, std::span<const Residue> residues, Progress& progress) {
    FlowNetwork network(grid, arcs, residues);
    std::vector<Index> charged;
    for (const Residue& residue : residues) {
        charged.push_back(network.node_of(residue.corner));
    }
    std::ranges::sort(charged);
    charged.erase(std::ranges::unique(charged).begin(), charged.end());
    const auto at_first = static_cast<double>(charged.size());

    // Near pairs go first, so that few long paths have to be undone.
    constexpr std::size_t no_limit = std::numeric_limits<std::size_t>::max();
    for (const Pass pass : {Pass{128, 0, 16},
                            {128, 64, 64},
                            {256, 32, 1000},
                            {512, 208, 20'000},
                            {1024, 0, no_limit},
                            {1 << 30, 1, no_limit}}) {
        run_pass(network, charged, pass, progress);
        std::erase_if(charged, [&](Index node) { return network.charge(node) == 0; });
        progress.report(1 - std::log1p(charged.size()) / std::log(at_first + 2));
    }
}

} // namespace phasor::unwrap
