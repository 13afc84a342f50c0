#pragma once

#include <cstddef>
#include <functional>

namespace phasor {

/// Takes each of `count` pieces through three steps. While the calling thread works on one, a second thread fetches
/// the next and a third stores the one before, so up to `pieces_in_flight` exist at once. On a GPU, each thread has a
/// stream of its own, which a step must wait for before it returns. An exception stops the rest and reaches the caller.
void overlapped(int count, const std::function<void(int)>& fetch, const std::function<void(int)>& work,
                const std::function<void(int)>& store);

inline constexpr int pieces_in_flight = 3;

/// Larger pieces gain nothing, and leave more of the first and the last transfer exposed.
inline constexpr std::size_t largest_piece_bytes = 256 << 20;

} // namespace phasor
