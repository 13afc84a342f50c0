#include "app/runs/repeated_run.hpp"

#include <algorithm>

namespace phasor {

Result run_repeatedly(Engine& engine, const Settings& settings, int count, Progress& progress) {
    const auto run_to_end = [&] {
        Result result = engine.run(settings, progress);
        while (engine.refine(result, progress)) {
        }
        return result;
    };
    Result result = run_to_end();
    const Timings first = result.milliseconds;
    std::vector<Timings> warm;
    for (int run = 1; run < count; ++run) {
        result = {}; // so that its image's memory serves the next
        result = run_to_end();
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
