#pragma once

#include "core/base/fft_direction.hpp"
#include "core/base/shape.hpp"

namespace phasor::gpu {

/// Transforms the first `columns` columns, in place.
void transform_columns(Complex<float>* array, Shape shape, int columns, FftDirection direction);

} // namespace phasor::gpu
