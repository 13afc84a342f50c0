#pragma once

#include <string>

namespace phasor {

/// A back end, as an engine sees it. Each engine adds the few calls that it needs.
class Processor {
public:
    virtual ~Processor() = default;

    [[nodiscard]] virtual std::string name() const = 0;
    [[nodiscard]] virtual std::string description() const = 0;
};

/// The base of an engine's one implementation of its Processor.
template <class Interface, class Device>
class OnDevice : public Interface {
public:
    [[nodiscard]] std::string name() const final { return Device::name; }
    [[nodiscard]] std::string description() const final { return Device::description(); }
};

} // namespace phasor
