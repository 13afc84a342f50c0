#pragma once

#include "core/workbench/engine.hpp"

namespace phasor::sar {

/// `focus`: from raw echoes to an image and its targets.
const EngineDescription& focus_description();
/// `targets`: the targets of an image that is already focused.
const EngineDescription& targets_description();
const EngineDescription& interferogram_description();

} // namespace phasor::sar
