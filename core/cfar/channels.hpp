#pragma once

#include "core/cfar/cube.hpp"

namespace phasor::cfar {

/// The thresholds hold for a sum of channels with equal noise. This leaves out the dead ones, and scales the others to
/// one noise if they differ enough to matter. Each leaves a note.
void balance_channels(Cube& cube, InputKind kind);

} // namespace phasor::cfar
