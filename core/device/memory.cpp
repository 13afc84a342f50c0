#include "core/device/memory.hpp"

#include "core/base/error.hpp"
#include "core/base/units.hpp"

#include <fmt/format.h>

#include <utility>

namespace phasor {
namespace {

thread_local MemoryLimit current_limit;

} // namespace

MemoryLimit MemoryLimit::current() {
    return current_limit;
}

LimitScope::LimitScope(MemoryLimit limit) : outer_(std::exchange(current_limit, limit)) {}

LimitScope::~LimitScope() {
    current_limit = outer_;
}

void require_memory(double needed, std::size_t free, std::string_view what) {
    if (needed > static_cast<double>(free)) {
        const bool is_by_limit = current_limit != MemoryLimit() && free <= current_limit.bytes;
        throw OutOfMemory(fmt::format("{} needs {} of memory, but {} is free{}", what, format_bytes(needed),
                                      format_bytes(static_cast<double>(free)),
                                      is_by_limit ? " within memory-limit" : ""));
    }
}

} // namespace phasor
