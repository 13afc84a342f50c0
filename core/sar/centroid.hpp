#pragma once

#include "core/sar/radar.hpp"

namespace phasor::sar {

struct CentroidEstimate {
    double hertz;
    bool is_sure; ///< of its whole PRFs; not in a scene with little contrast
};

/// The Doppler centroid of some echoes, up to 12 PRFs from zero. The phase between pulses gives it within one PRF, and
/// the way that features walk in range gives the rest. `radar.centroid` is not read. Throws a UsageError if the walk is
/// too short to see.
CentroidEstimate estimate_centroid(Radar radar, const Complex<float>* echoes);

} // namespace phasor::sar
