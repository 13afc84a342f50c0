// Stands in for the rest of gpu/ in a build without a CUDA compiler.

#include "core/base/error.hpp"
#include "gpu/cfar/detector.hpp"
#include "gpu/display/interop.hpp"
#include "gpu/radio/imager.hpp"
#include "gpu/runtime/device.hpp"
#include "gpu/sar/focuser.hpp"
#include "gpu/unwrap/unwrapper.hpp"

namespace phasor::gpu {

std::optional<std::string> why_unavailable() {
    return "Phasor was built without CUDA";
}

void give_up(const char* /*why*/) {}

std::size_t bytes_in_use() {
    return 0;
}

std::unique_ptr<radio::Imager> make_imager() {
    throw Error(why_unavailable().value_or(""));
}

std::unique_ptr<sar::Focuser> make_focuser() {
    throw Error(why_unavailable().value_or(""));
}

std::unique_ptr<cfar::Detector> make_detector() {
    throw Error(why_unavailable().value_or(""));
}

std::unique_ptr<unwrap::Unwrapper> make_unwrapper() {
    throw Error(why_unavailable().value_or(""));
}

std::unique_ptr<TextureBridge> make_texture_bridge() {
    return nullptr;
}

} // namespace phasor::gpu
