#include "app/repeated_run.hpp"

#include <algorithm>

namespace phasor {

Result run_repeatedly(Engine& engine, const Settings& settings, int count, Progress& progress) {
    Result result = engine.run(settings, progress);
    const Timings first = result.milliseconds;
    std::vector<Timings> warm;
    for (int run = 1; run < count; ++run) {
        result = {}; // so that its image's memory serves the next
        result = engine.run(settings, progress);
        warm.push_back(result.milliseconds);
    }
    if (!warm.empty()) {
        std::ranges::sort(warm, {}, &Timings::compute);
        result.milliseconds = warm[warm.size() / 2];
        result.milliseconds.load = first.load;
        result.milliseconds.upload = first.upload;
        result.milliseconds.first_compute = first.compute;
    }
    return result;
}

} // namespace phasor
