#pragma once
// In burst and spotlight images, the azimuth frequency rises from row to row. Rates are in turns per row, each row.

#include "core/base/shape.hpp"

#include <vector>

namespace phasor::sar {

/// From the side lobes of the target in the middle of a chip. Zero unless they show one clearly.
double find_azimuth_chirp(const std::vector<Complex<float>>& pixels, Shape shape);

/// The chirp is level along a line of `shear` rows for each column.
std::vector<Complex<float>> without_azimuth_chirp(std::vector<Complex<float>> pixels, Shape shape, double rate,
                                                  double shear);

} // namespace phasor::sar
