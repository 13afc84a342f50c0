#pragma once

#include <cstddef>

namespace phasor::gpu {

/// A large copy between pageable memory and the card, complete on return. The driver would stage it on one core; this
/// fills one pinned piece on all cores while the other is on the bus. Returns false, having done nothing, for any
/// other copy.
bool try_staged_copy(void* to, const void* from, std::size_t bytes);

} // namespace phasor::gpu
