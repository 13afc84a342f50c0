#pragma once

#include "core/unwrap/engine/input.hpp"
#include "core/workbench/settings.hpp"

namespace phasor::unwrap {

/// Two speckled images of a surface, averaged over some looks, with the coherence as 5 x 5 pixels estimate it.
Interferogram simulate(const Settings& settings, Progress& progress);

} // namespace phasor::unwrap
