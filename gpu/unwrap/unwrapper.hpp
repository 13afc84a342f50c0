#pragma once

#include "core/unwrap/solver/unwrapper.hpp"

namespace phasor::gpu {

std::unique_ptr<unwrap::Unwrapper> make_unwrapper();

} // namespace phasor::gpu
