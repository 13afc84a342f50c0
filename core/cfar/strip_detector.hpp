#pragma once

#include "core/cfar/detector.hpp"

namespace phasor::cfar {

/// Whether a detector has room for this input and all that a run makes of it.
bool fits_whole(const Detector& detector, const HostArray& input, bool is_raw);

/// For an input that does not: it keeps all arrays on the host, or on its disk, and has detectors like `model` work on
/// them in strips. `report` is told the share of a pass that is done, and may throw to cancel it.
std::unique_ptr<Detector> make_strip_detector(const Detector& model, std::function<void(double)> report);

} // namespace phasor::cfar
