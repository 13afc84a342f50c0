#include "core/base/memory.hpp"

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
        throw OutOfMemory(fmt::format("{} needs {} of memory, but {} is free{}", what, format_bytes(needed),
                                      format_bytes(static_cast<double>(free)),
                                      current_limit == MemoryLimit() ? "" : " within memory-limit"));
    }
}

} // namespace phasor
