#pragma once

#include "core/radio/imager.hpp"

namespace phasor::gpu {

std::unique_ptr<radio::Imager> make_imager();

} // namespace phasor::gpu
