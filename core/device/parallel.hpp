#pragma once

#include <cstddef>
#include <functional>

namespace phasor {

int thread_count();

/// Calls `task(first, last)` on all cores, for ranges of about `grain` or more that cover [0, count).
/// An exception stops the rest and reaches the caller.
void parallel_ranges(std::size_t count, std::size_t grain, const std::function<void(std::size_t, std::size_t)>& task);

/// Calls `task(index)` on all cores.
void parallel_for(std::size_t count, const std::function<void(std::size_t)>& task);

} // namespace phasor
