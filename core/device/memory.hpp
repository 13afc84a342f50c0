#pragma once

#include "core/base/portable.hpp"

#include <atomic>
#include <limits>
#include <string_view>

namespace phasor {

/// Counts the bytes in use on one device.
class MemoryMeter {
public:
    void add(std::size_t bytes) {
        const std::size_t now = used_ += bytes;
        std::size_t peak = peak_;
        while (now > peak && !peak_.compare_exchange_weak(peak, now)) {
        }
    }
    void remove(std::size_t bytes) { used_ -= bytes; }
    void restart_peak() { peak_ = used_.load(); }

    [[nodiscard]] std::size_t used() const { return used_; }
    [[nodiscard]] std::size_t peak() const { return peak_; }

private:
    std::atomic<std::size_t> used_ = 0;
    std::atomic<std::size_t> peak_ = 0;
};

template <class Device>
inline MemoryMeter memory_meter;

/// The most memory that a device has had in use since this was made, beyond what it had then.
template <class Device>
class PeakMemory {
public:
    PeakMemory() { memory_meter<Device>.restart_peak(); }
    [[nodiscard]] std::size_t bytes() const { return memory_meter<Device>.peak() - before_; }

private:
    std::size_t before_ = memory_meter<Device>.used();
};

/// The most that Phasor's arrays may take on the back end in use.
struct MemoryLimit {
    std::size_t bytes = std::numeric_limits<std::size_t>::max();
    bool is_for_host = false; ///< else for the card

    /// The one that this thread plans with.
    static MemoryLimit current();

    bool operator==(const MemoryLimit&) const = default;
};

/// Makes a limit the current one, for as long as it lives.
class LimitScope {
public:
    explicit LimitScope(MemoryLimit limit);
    LimitScope(const LimitScope&) = delete;
    LimitScope& operator=(const LimitScope&) = delete;
    ~LimitScope();

private:
    MemoryLimit outer_;
};

/// What a plan may count on.
template <class Device>
std::size_t free_bytes() {
    const MemoryLimit limit = MemoryLimit::current();
    const std::size_t available = Device::available_bytes();
    const std::size_t left = limit.bytes - lesser(limit.bytes, memory_meter<Device>.used());
    return limit.is_for_host == Device::reads_host_memory ? lesser(available, left) : available;
}

/// Throws an OutOfMemory that says what needs how much, if that is more than is free.
void require_memory(double needed, std::size_t free, std::string_view what);

} // namespace phasor
