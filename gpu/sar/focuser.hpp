#pragma once

#include "core/sar/focusing/focuser.hpp"

namespace phasor::gpu {

std::unique_ptr<sar::Focuser> make_focuser();

} // namespace phasor::gpu
