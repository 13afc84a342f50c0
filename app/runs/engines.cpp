#include "app/runs/engines.hpp"

#include "app/runs/chained_engine.hpp"
#include "core/cfar/engine.hpp"
#include "core/radio/engine/engine.hpp"
#include "core/radio/engine/parameters.hpp"
#include "core/sar/engine/engine.hpp"
#include "core/sar/engine/parameters.hpp"
#include "core/unwrap/engine/engine.hpp"
#include "gpu/cfar/detector.hpp"
#include "gpu/radio/imager.hpp"
#include "gpu/runtime/device.hpp"
#include "gpu/sar/focuser.hpp"
#include "gpu/unwrap/unwrapper.hpp"

#include <fmt/format.h>

#include <array>
#include <atomic>

namespace phasor {
namespace {

std::atomic<bool> wants_gpu = true;

bool uses_gpu(Backend backend) {
    if (backend == Backend::cpu || (backend == Backend::nearest && !wants_gpu)) {
        return false;
    }
    wants_gpu = true;
    const auto obstacle = gpu::why_unavailable();
    if (obstacle && backend == Backend::cuda) {
        throw Error("the cuda back end is not available: " + *obstacle);
    }
    return !obstacle;
}

/// An engine whose back ends come from `on_cpu()` and `on_gpu()`.
template <auto make_engine, auto on_cpu, auto on_gpu>
std::unique_ptr<Engine> joined() {
    return with_sources(
        [] { return make_engine([](Backend backend) { return uses_gpu(backend) ? on_gpu() : on_cpu(); }); });
}

} // namespace

std::span<const EngineEntry> engines() {
    static const std::array all{
        EngineEntry{radio::description(), joined<radio::make_engine, radio::make_cpu_imager, gpu::make_imager>},
        EngineEntry{sar::focus_description(), joined<sar::make_focus_engine, sar::make_cpu_focuser, gpu::make_focuser>},
        EngineEntry{sar::targets_description(),
                    joined<sar::make_targets_engine, sar::make_cpu_focuser, gpu::make_focuser>},
        EngineEntry{sar::interferogram_description(),
                    joined<sar::make_interferogram_engine, sar::make_cpu_focuser, gpu::make_focuser>},
        EngineEntry{cfar::description(), joined<cfar::make_engine, cfar::make_cpu_detector, gpu::make_detector>},
        EngineEntry{unwrap::description(),
                    joined<unwrap::make_engine, unwrap::make_cpu_unwrapper, gpu::make_unwrapper>}};
    return all;
}

const EngineEntry& find_engine(std::string_view name) {
    std::vector<std::string_view> names;
    for (const EngineEntry& engine : engines()) {
        if (engine.description.name == name) {
            return engine;
        }
        names.emplace_back(engine.description.name);
    }
    throw UsageError(fmt::format("there is no engine '{}'; there are {}", name, fmt::join(names, ", ")));
}

MemoryLimit memory_limit_of(const Settings& settings) {
    const auto bytes = settings.optional_number("memory-limit");
    return bytes ? MemoryLimit{static_cast<std::size_t>(*bytes), !uses_gpu(settings.choice<Backend>("backend"))}
                 : MemoryLimit();
}

void expect_one_run() {
    wants_gpu = false;
}

std::jthread start_gpu_early() {
    wants_gpu = true;
    return std::jthread([] { std::ignore = gpu::why_unavailable(); });
}

} // namespace phasor
