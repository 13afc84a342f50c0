#pragma once

#include "core/sar/analysis/lobes.hpp"

#include <string>

namespace phasor::sar {

/// Why a peak's figures are not those of one clean point; empty if they are. `pixels` are the chip's.
std::string flaw_of(const Chip& chip, const std::vector<Complex<float>>& pixels, const Lobes& lobes,
                    double rows_to_seam);

} // namespace phasor::sar
