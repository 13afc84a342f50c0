#pragma once

#include <cstddef>

namespace phasor {

/// What the system can give without swapping.
std::size_t unused_system_memory();

/// The most that this process may hold in all, by `ulimit -d` or as a container's or a batch job's quota.
std::size_t process_memory_quota();

} // namespace phasor
