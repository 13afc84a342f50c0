#include "app/engines.hpp"

#include "core/radio/engine.hpp"
#include "core/radio/parameters.hpp"
#include "core/sar/engine.hpp"
#include "core/sar/parameters.hpp"
#include "gpu/radio/imager.hpp"
#include "gpu/runtime/device.hpp"
#include "gpu/sar/focuser.hpp"

#include <fmt/format.h>

#include <array>

namespace phasor {
namespace {

bool uses_gpu(Backend backend) {
    if (backend == Backend::cpu) {
        return false;
    }
    const auto& obstacle = gpu::why_unavailable();
    if (obstacle && backend == Backend::cuda) {
        throw Error("the cuda back end is not available: " + *obstacle);
    }
    return !obstacle;
}

std::unique_ptr<Engine> make_radio_engine() {
    return radio::make_engine(
        [](Backend backend) { return uses_gpu(backend) ? gpu::make_imager() : radio::make_cpu_imager(); });
}

template <sar::InputKind input>
std::unique_ptr<Engine> make_sar_engine() {
    return sar::make_engine(
        [](Backend backend) { return uses_gpu(backend) ? gpu::make_focuser() : sar::make_cpu_focuser(); }, input);
}

} // namespace

std::span<const EngineEntry> engines() {
    static const std::array all{
        EngineEntry{radio::description(), make_radio_engine},
        EngineEntry{sar::focus_description(), make_sar_engine<sar::InputKind::echoes>},
        EngineEntry{sar::targets_description(), make_sar_engine<sar::InputKind::focused_image>}};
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

} // namespace phasor
