#pragma once

#include "core/device/memory.hpp"
#include "core/workbench/engine.hpp"

#include <thread>

namespace phasor {

/// An engine, joined to the back ends that this build has.
struct EngineEntry {
    const EngineDescription& description;
    std::unique_ptr<Engine> (*make)();
};

std::span<const EngineEntry> engines();

/// By its name in recipes. Throws UsageError.
const EngineEntry& find_engine(std::string_view name);

/// Starts CUDA if it must know which back end a limit is for.
MemoryLimit memory_limit_of(const Settings& settings);

/// From now on, `auto` starts no GPU for a job that the CPU would finish sooner.
void expect_one_run();

/// So that CUDA starts while the input loads.
[[nodiscard]] std::jthread start_gpu_early();

} // namespace phasor
