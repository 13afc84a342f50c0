#pragma once

#include "core/workbench/result.hpp"

namespace phasor::test {

// What a time is set beside.

struct Peer {
    std::string name; ///< with the machine that it was timed on
    double milliseconds;
};

/// As docs/performance.md records it.
std::optional<Peer> peer_of(const std::string& workload, const std::string& backend);

/// The time to read the input once and write the main layer once, at the speed of a large copy on this back end.
double floor_milliseconds(const std::string& engine, const Result& result);

/// What the first card has drawn since its driver was loaded; NaN without one.
double gpu_joules();

} // namespace phasor::test
