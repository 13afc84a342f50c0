#pragma once

#include <cstddef>
#include <string>

namespace phasor {

/// What the system can give without swapping.
std::size_t unused_system_memory();

/// The most that this process may hold in all, by `ulimit -d` or `-v`, or as a container's or a batch job's quota.
std::size_t process_memory_quota();

/// The least limit along the control groups, of either version, that the file `membership` lists. They are mounted at
/// `root`.
std::size_t control_group_quota(const std::string& membership, const std::string& root);

} // namespace phasor
