#pragma once

#include "core/device/buffer.hpp"
#include "core/device/cpu.hpp"

namespace phasor {

/// Whether so much data leaves enough of the host's memory to work in.
bool suits_host_memory(double bytes);

/// Throws an OutOfMemory that names `what`, unless the host's memory or else its disk has room.
void require_host_room(double bytes, std::string_view what);

/// Memory that a nameless file in TMPDIR backs. It is quick only when passed through in order.
std::shared_ptr<void> scratch_memory(std::size_t bytes);

/// Whether an address lies in such memory.
bool is_on_disk(const void* address);

template <class T>
Buffer<T, Cpu> host_buffer(std::size_t size, bool on_disk) {
    return on_disk && size > 0 ? Buffer<T, Cpu>(scratch_memory(size * sizeof(T)), size) : Buffer<T, Cpu>(size);
}

/// For a whole input or result: on disk if it does not suit the host's memory.
template <class T>
Buffer<T, Cpu> host_buffer(std::size_t size) {
    return host_buffer<T>(size, !suits_host_memory(static_cast<double>(size) * sizeof(T)));
}

} // namespace phasor
