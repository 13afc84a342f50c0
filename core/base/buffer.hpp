#pragma once

#include <atomic>
#include <cstddef>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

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

/// Throws an Error that says what needs how much, if that is more than is free.
void require_memory(double needed, std::size_t free, std::string_view what);

/// An uninitialised array in a device's memory. Devices pool their memory, so a buffer is cheap to make again.
template <class T, class Device>
class Buffer {
public:
    Buffer() = default;
    explicit Buffer(std::size_t size) : data_(static_cast<T*>(Device::allocate(size * sizeof(T))), Release{size}) {
        memory_meter<Device>.add(bytes());
    }

    static Buffer zeroed(std::size_t size) {
        Buffer buffer(size);
        Device::clear(buffer.data(), buffer.bytes());
        return buffer;
    }

    static Buffer copy_of(std::span<const T> host) {
        Buffer buffer(host.size());
        Device::send(buffer.data(), host.data(), host.size_bytes());
        return buffer;
    }

    [[nodiscard]] std::vector<T> to_host() const { return to_host(size()); }

    [[nodiscard]] std::vector<T> to_host(std::size_t count) const {
        std::vector<T> host(count);
        Device::copy(host.data(), data(), count * sizeof(T));
        return host;
    }

    [[nodiscard]] T* data() { return data_.get(); }
    [[nodiscard]] const T* data() const { return data_.get(); }
    [[nodiscard]] std::size_t size() const { return data_ ? data_.get_deleter().size : 0; }
    [[nodiscard]] std::size_t bytes() const { return size() * sizeof(T); }

private:
    struct Release {
        std::size_t size;

        void operator()(T* data) const {
            Device::release(data, size * sizeof(T));
            memory_meter<Device>.remove(size * sizeof(T));
        }
    };

    std::unique_ptr<T, Release> data_;
};

/// Host data as a device reads it: in place where it can, else as a copy. The host data must outlive it.
template <class T, class Device>
class Resident {
public:
    Resident() = default;
    explicit Resident(std::span<const T> host) : data_(host.data()) {
        if constexpr (!Device::reads_host_memory) {
            copy_ = Buffer<T, Device>::copy_of(host);
            data_ = copy_.data();
        }
    }

    [[nodiscard]] const T* data() const { return data_; }

private:
    Buffer<T, Device> copy_;
    const T* data_ = nullptr;
};

} // namespace phasor
