#include "core/radio/gridding/cpu/loops.hpp"

#include <utility>

namespace phasor::radio {

// A counting sort. Each part of the input counts on its own, so that crowded bins cost no contention.
SortOrder<Cpu> CpuLoops::sort(Buffer<unsigned, Cpu> keys, int bins) {
    const std::size_t count = keys.size();
    const Shape layout{static_cast<int>(clamped<std::size_t>(count / (bins + 4096), 1, thread_count())), bins + 1};
    auto counts = Buffer<unsigned, Cpu>::zeroed(layout.size());
    const auto for_each_part = [&](auto visit) {
        parallel_for(layout.rows, [&](std::size_t part) {
            unsigned* own = counts.data() + layout.index(static_cast<int>(part), 0);
            const unsigned* key = keys.data();
            const std::size_t last = count * (part + 1) / layout.rows;
            for (std::size_t index = count * part / layout.rows; index < last; ++index) {
                visit(own[key[index]], static_cast<unsigned>(index));
            }
        });
    };

    for_each_part([](unsigned& seen, unsigned) { ++seen; });
    SortOrder<Cpu> sorted{.order = Buffer<unsigned, Cpu>(count), .starts = Buffer<unsigned, Cpu>(layout.columns)};
    unsigned position = 0;
    for (int bin = 0; bin <= bins; ++bin) {
        sorted.starts.data()[bin] = position;
        for (int part = 0; part < layout.rows; ++part) {
            unsigned& entry = counts.data()[layout.index(part, bin)];
            position += std::exchange(entry, position);
        }
    }
    for_each_part([order = sorted.order.data()](unsigned& next, unsigned index) { order[next++] = index; });
    return sorted;
}

} // namespace phasor::radio
