#pragma once
// The first round of the forest, in which every tree is one pixel. It needs no atomics.

#include "core/unwrap/solver/edges.hpp"

namespace phasor::unwrap {

/// What the pixels' neighbourhoods say about their edges, in a byte each.
struct PixelFlags {
    // Opposite directions differ in the last bit.
    enum Direction : std::uint8_t { right, left, down, up, nowhere };
    // Of the square that a pixel forms with those after it.
    enum Side : std::uint8_t { top, bottom, near_side, far_side, no_side };

    std::uint8_t* bytes;
    Index stride;

    template <class Edges>
    PHASOR_PORTABLE void set(const Edges& edges, std::size_t pixel) const {
        const auto edge = static_cast<Index>(2 * pixel);
        const Key::Word to_right = edges.key(pixel, pixel + 1, edge);
        const Key::Word to_left = edges.key(pixel - 1, pixel, edge - 2);
        const Key::Word to_down = edges.key(pixel, pixel + stride, edge + 1);
        const Key::Word to_up = edges.key(pixel - stride, pixel, edge + 1 - 2 * stride);
        const Key::Word below = edges.key(pixel + stride, pixel + stride + 1, edge + 2 * stride);
        const Key::Word beside = edges.key(pixel + 1, pixel + stride + 1, edge + 3);
        const auto where = [](Key::Word key, Key::Word a, Key::Word b, Key::Word c) {
            int place = key == c ? 2 : 3;
            place = key == b ? 1 : place;
            place = key == a ? 0 : place;
            return key == Key::none ? 4 : place;
        };
        const int best = where(lesser(lesser(to_right, to_left), lesser(to_down, to_up)), to_right, to_left, to_down);
        const int worst = where(greater(greater(to_right, below), greater(to_down, beside)), to_right, below, to_down);
        bytes[pixel] = static_cast<std::uint8_t>(best + 8 * worst + (to_right != Key::none ? 64 : 0) +
                                                 (to_down != Key::none ? 128 : 0));
    }

    static constexpr std::uint8_t no_edges = nowhere + 8 * no_side;

    [[nodiscard]] PHASOR_PORTABLE int best(std::size_t pixel) const { return bytes[pixel] % 8; }
    [[nodiscard]] PHASOR_PORTABLE int worst(std::size_t pixel) const { return bytes[pixel] / 8 % 8; }

    /// Bit 0 for the edge to the right and bit 1 for the one down, if the later rounds may still need it. The worst
    /// side of a square is in no best forest, which rules out a third of all edges.
    [[nodiscard]] PHASOR_PORTABLE int open_edges(std::size_t pixel) const {
        const auto is = [](int a, int b) { return a == b ? 1 : 0; };
        const int across = is(worst(pixel), top) | is(worst(pixel - stride), bottom) | is(best(pixel), right) |
                           is(best(pixel + 1), left);
        const int along = is(worst(pixel), near_side) | is(worst(pixel - 1), far_side) | is(best(pixel), down) |
                          is(best(pixel + stride), up);
        return bytes[pixel] / 64 & ~(across + 2 * along);
    }
};

/// Links each pixel along its best edge, and emits the roots: of two that choose each other, the first.
template <class Edges>
struct JoinPixels {
    Edges edges;
    PixelFlags flags;
    Link::Word* links;

    template <class Emit>
    PHASOR_PORTABLE void operator()(std::size_t index, const Emit& emit) const {
        const auto pixel = static_cast<Index>(index);
        const int best = flags.best(pixel);
        if (best == PixelFlags::nowhere) {
            links[pixel] = Link{pixel, 0}.word();
            return;
        }
        const Index axis = best / 2;
        const int sign = 1 - best % 2 * 2;
        const Index other = pixel + sign * (1 + axis * (flags.stride - 1));
        const int cycles = -sign * edges.cycles(2 * lesser(pixel, other) + axis);
        const int is_root = (best % 2 ^ 1) & (flags.best(other) == best + 1 ? 1 : 0);
        links[pixel] = Link{other + is_root * (pixel - other), cycles * (1 - is_root)}.word();
        emit(pixel, is_root != 0);
    }
};

} // namespace phasor::unwrap
