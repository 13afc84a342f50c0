#pragma once

#include "core/image/inspection.hpp"
#include "core/unwrap/engine/input.hpp"

namespace phasor::unwrap {

/// The unwrapped and the wrapped phase along a line, with the truth if there is one. A click stands for its row.
Inspection profile(const Layer& unwrapped, const Interferogram& input, const std::optional<Pick>& pick);

} // namespace phasor::unwrap
