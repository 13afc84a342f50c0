#pragma once

#include "core/device/memory.hpp"

#include <cstddef>
#include <memory>
#include <span>
#include <vector>

namespace phasor {

/// An uninitialised array in a device's memory. Devices pool their memory, so a buffer is cheap to make again.
template <class T, class Device>
class Buffer {
public:
    Buffer() = default;
    explicit Buffer(std::size_t size) : data_(static_cast<T*>(Device::allocate(size * sizeof(T))), Release{size}) {
        memory_meter<Device>.add(bytes());
    }

    /// In memory that is not the device's own, and so is not counted.
    Buffer(const std::shared_ptr<void>& memory, std::size_t size)
        : data_(static_cast<T*>(memory.get()), Release{size, memory}) {}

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
        std::shared_ptr<void> owner;

        void operator()(T* data) const {
            if (!owner) {
                Device::release(data, size * sizeof(T));
                memory_meter<Device>.remove(size * sizeof(T));
            }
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
            const std::shared_ptr<void> mapped = Device::map(host.data(), host.size_bytes());
            *this = Resident(mapped ? Buffer<T, Device>(mapped, host.size()) : Buffer<T, Device>::copy_of(host));
        }
    }
    explicit Resident(Buffer<T, Device> own) : own_(std::move(own)), data_(own_.data()) {}

    [[nodiscard]] const T* data() const { return data_; }

private:
    Buffer<T, Device> own_;
    const T* data_ = nullptr;
};

} // namespace phasor
