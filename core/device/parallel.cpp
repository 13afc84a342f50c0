#include "core/device/parallel.hpp"

#include <tbb/blocked_range.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <algorithm>

namespace phasor {

int thread_count() {
    return tbb::this_task_arena::max_concurrency();
}

void parallel_ranges(std::size_t count, std::size_t grain, const std::function<void(std::size_t, std::size_t)>& task) {
    using Range = tbb::blocked_range<std::size_t>;
    tbb::parallel_for(Range(0, count, std::max<std::size_t>(grain, 1)),
                      [&](const Range& range) { task(range.begin(), range.end()); });
}

void parallel_for(std::size_t count, const std::function<void(std::size_t)>& task) {
    tbb::parallel_for(std::size_t{0}, count, task);
}

} // namespace phasor
