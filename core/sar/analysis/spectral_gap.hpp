#pragma once

#include "core/base/shape.hpp"

#include <vector>

namespace phasor::sar {

/// For each row of a chip's spectrum, the bin in the gap where its band starts, counted on past the row's ends. Squint
/// slants the band and a wide beam bends it, so that it wraps round the row; the gap is then the path of least power
/// from the first row to the last. All are 0 unless that path is clearly emptier than column 0.
std::vector<int> spectral_gap(const std::vector<Complex<float>>& spectrum, Shape shape);

} // namespace phasor::sar
