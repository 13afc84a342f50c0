#pragma once
// Boruvka's algorithm, carrying cycles: in each round, every tree joins another along its best edge.

#include "core/base/progress.hpp"
#include "core/device/buffer.hpp"
#include "core/unwrap/solver/first_round.hpp"

namespace phasor::unwrap {

/// A pixel's root, and its cycles beyond the root's. Any link to an ancestor is right, so threads may shorten the
/// same path at once.
PHASOR_PORTABLE inline Link find_root(Link::Word* links, Index pixel) {
    const Link first = Link::from(atomic_read(links[pixel]));
    Link found = first;
    for (Link next = Link::from(atomic_read(links[found.parent])); next.parent != found.parent;
         next = Link::from(atomic_read(links[found.parent]))) {
        found = {next.parent, found.cycles + next.cycles};
    }
    if (found.parent != first.parent) {
        atomic_write(links[pixel], found.word());
    }
    return found;
}

/// As `find_root`, where the parent is known to be linked straight to the root.
PHASOR_PORTABLE inline void skip_parent(Link::Word* links, Index pixel) {
    const Link own = Link::from(links[pixel]);
    if (const Link next = Link::from(links[own.parent]); next.parent != own.parent) {
        links[pixel] = Link{next.parent, own.cycles + next.cycles}.word();
    }
}

/// An edge between two trees.
struct alignas(16) Bridge {
    Key::Word key;
    Index near_root;
    Index far_root;

    /// Keeps it if it still joins two trees, and offers it to both. `best` holds each root's best key.
    template <class Emit>
    PHASOR_PORTABLE void offer(Key::Word* best, const Emit& emit) const {
        if (near_root != far_root) {
            atomic_lower(best[near_root], key);
            atomic_lower(best[far_root], key);
            emit(*this);
        }
    }
};

template <class Edges>
struct ListBridges {
    JoinPixels<Edges> first;
    Key::Word* best;

    template <class Emit>
    PHASOR_PORTABLE void operator()(std::size_t index, const Emit& emit) const {
        const auto pixel = static_cast<Index>(index + first.flags.stride);
        for (int open = first.flags.open_edges(pixel); open != 0; open &= open - 1) {
            const Index edge = 2 * pixel + (~open & 1);
            const Index far = first.edges.grid.far_end(edge);
            Bridge{first.edges.key(pixel, far, edge), Link::from(first.links[pixel]).parent,
                   Link::from(first.links[far]).parent}
                .offer(best, emit);
        }
    }
};

struct SiftBridges {
    const Bridge* bridges;
    const Link::Word* links;
    Key::Word* best;

    template <class Emit>
    PHASOR_PORTABLE void operator()(std::size_t index, const Emit& emit) const {
        const Bridge old = bridges[index];
        Bridge{old.key, Link::from(links[old.near_root]).parent, Link::from(links[old.far_root]).parent}.offer(best,
                                                                                                               emit);
    }
};

/// Of two trees that choose each other, the one at the edge's near end stays a root. One with no edge is finished.
template <class Edges>
struct ChooseLinks {
    Edges edges;
    Link::Word* links;
    const Key::Word* best;
    const Index* roots;
    Link::Word* chosen;

    template <class Emit>
    PHASOR_PORTABLE void operator()(std::size_t index, const Emit& emit) const {
        const Index root = roots[index];
        const Key::Word key = best[root];
        if (key == Key::none) {
            chosen[index] = Link{root, 0}.word();
            return;
        }
        const Index edge = Key::edge(key);
        const Link near = find_root(links, edge / 2);
        const Link far = find_root(links, edges.grid.far_end(edge));
        const int far_beyond_near = near.cycles + edges.cycles(edge) - far.cycles;
        const bool stays = near.parent == root && best[far.parent] == key;
        chosen[index] = (stays                 ? Link{root, 0}
                         : near.parent == root ? Link{far.parent, -far_beyond_near}
                                               : Link{near.parent, far_beyond_near})
                            .word();
        emit(root, stays);
    }
};

template <class Device>
struct Roots {
    Buffer<Index, Device> pixels;
    std::size_t count = 0;

    /// Links each straight to its tree's root, which has no best edge yet.
    void settle(Link::Word* links, Key::Word* best) const {
        const Index* list = pixels.data();
        Device::for_each_index(count, [=] PHASOR_PORTABLE(std::size_t index) {
            find_root(links, list[index]);
            best[list[index]] = Key::none;
        });
    }
};

/// Every pixel's link to its root in the best spanning forest, which has a tree for each connected patch of data.
template <class Device, class Edges>
Buffer<Link::Word, Device> grow_forest(const Edges& edges, const Progress& progress) {
    const Grid grid = edges.grid;
    const std::size_t stride = grid.stride();
    const Shape inner{grid.image.rows + 1, grid.stride()};
    Buffer<Link::Word, Device> forest(grid.size());
    Buffer<Key::Word, Device> best_keys(grid.size());
    Buffer<std::uint8_t, Device> bytes(grid.size());
    Link::Word* links = forest.data();
    Key::Word* best = best_keys.data();
    const PixelFlags flags{bytes.data(), static_cast<Index>(stride)};

    Device::for_each({3, grid.stride()}, [=] PHASOR_PORTABLE(int row, int column) {
        flags.bytes[(row == 0 ? 0 : grid.size() - row * stride) + column] = PixelFlags::no_edges;
    });
    Device::for_each({grid.image.rows, grid.stride()},
                     [=] PHASOR_PORTABLE(int row, int column) { flags.set(edges, (row + 1) * stride + column); });
    const JoinPixels<Edges> first{edges, flags, links};
    std::vector<Roots<Device>> rounds(1);
    rounds[0].pixels = Buffer<Index, Device>(grid.size() / 2);
    rounds[0].count = Device::gather(grid.size(), rounds[0].pixels.data(), first);
    Device::for_each_index(grid.size(), [=] PHASOR_PORTABLE(std::size_t pixel) {
        find_root(links, static_cast<Index>(pixel));
        best[pixel] = Key::none;
    });

    const auto open = Device::template reduce<Count>(inner, [=] PHASOR_PORTABLE(Count & count, int row, int column) {
        count.value += (flags.open_edges((row + 1) * stride + column) + 1) / 2;
    });
    Buffer<Bridge, Device> bridges(open.value);
    Buffer<Bridge, Device> spare;
    std::size_t count = Device::gather(inner.size(), bridges.data(), ListBridges<Edges>{first, best});
    bytes = {};
    while (count > 0) {
        progress.throw_if_cancelled();
        const Roots<Device>& joining = rounds.back();
        const Index* roots = joining.pixels.data();
        Roots<Device> staying{Buffer<Index, Device>(joining.count / 2)};
        Buffer<Link::Word, Device> choices(joining.count);
        Link::Word* chosen = choices.data();
        staying.count =
            Device::gather(joining.count, staying.pixels.data(), ChooseLinks<Edges>{edges, links, best, roots, chosen});
        Device::for_each_index(joining.count,
                               [=] PHASOR_PORTABLE(std::size_t index) { links[roots[index]] = chosen[index]; });
        choices = {};
        joining.settle(links, best);
        if (rounds.size() == 1) { // each tree that stays has used up at least one bridge
            spare = Buffer<Bridge, Device>(count - staying.count);
        }
        count = Device::gather(count, spare.data(), SiftBridges{bridges.data(), links, best});
        std::swap(bridges, spare);
        rounds.push_back(std::move(staying));
    }
    for (auto round = rounds.rbegin(); round != rounds.rend(); ++round) {
        const Index* roots = round->pixels.data();
        Device::for_each_index(round->count,
                               [=] PHASOR_PORTABLE(std::size_t index) { skip_parent(links, roots[index]); });
    }
    Device::for_each_index(grid.size(),
                           [=] PHASOR_PORTABLE(std::size_t pixel) { skip_parent(links, static_cast<Index>(pixel)); });
    return forest;
}

} // namespace phasor::unwrap
