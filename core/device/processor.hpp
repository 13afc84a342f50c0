#pragma once

#include "core/device/memory.hpp"

#include <string>

namespace phasor {

/// A back end, as an engine sees it. Each engine adds the few calls that it needs.
class Processor {
public:
    virtual ~Processor() = default;

    [[nodiscard]] virtual std::string name() const = 0;
    [[nodiscard]] virtual std::string description() const = 0;
    [[nodiscard]] virtual bool is_host() const = 0;
    [[nodiscard]] virtual std::size_t free_bytes() const = 0;

    /// For good, as a GPU does after a fault.
    [[nodiscard]] virtual bool has_failed() const = 0;
};

/// The base of an engine's one implementation of its Processor.
template <class Interface, class Device>
class OnDevice : public Interface {
public:
    [[nodiscard]] std::string name() const final { return Device::name; }
    [[nodiscard]] std::string description() const final { return Device::description(); }
    [[nodiscard]] bool is_host() const final { return Device::reads_host_memory; }
    [[nodiscard]] std::size_t free_bytes() const final { return phasor::free_bytes<Device>(); }
    [[nodiscard]] bool has_failed() const final { return Device::has_failed(); }
};

} // namespace phasor
