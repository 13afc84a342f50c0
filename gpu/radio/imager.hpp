#pragma once

#include "core/radio/gridding/imager.hpp"

namespace phasor::gpu {

std::unique_ptr<radio::Imager> make_imager();

} // namespace phasor::gpu
