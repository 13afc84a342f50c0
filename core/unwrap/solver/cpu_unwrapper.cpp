#include "core/unwrap/solver/device_unwrapper.hpp"

namespace phasor::unwrap {

std::unique_ptr<Unwrapper> make_cpu_unwrapper() {
    return std::make_unique<DeviceUnwrapper<Cpu>>();
}

} // namespace phasor::unwrap
