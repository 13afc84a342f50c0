#pragma once

#include "core/base/engine.hpp"

namespace phasor {

/// An engine, joined to the back ends that this build has.
struct EngineEntry {
    const EngineDescription& description;
    std::unique_ptr<Engine> (*make)();
};

std::span<const EngineEntry> engines();

/// By its name in recipes. Throws UsageError.
const EngineEntry& find_engine(std::string_view name);

} // namespace phasor
