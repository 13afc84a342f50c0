#pragma once

#include "core/base/shape.hpp"
#include "core/device/fft_direction.hpp"

namespace phasor::gpu {

/// Transforms the first `columns` columns, in place.
void transform_columns(Complex<float>* array, Shape shape, int columns, FftDirection direction);

} // namespace phasor::gpu
