#pragma once

#include "core/base/fft_direction.hpp"
#include "core/base/shape.hpp"

namespace phasor::gpu {

/// Transforms the first `columns` columns. `from` may be `to`.
void transform_columns(const Complex<float>* from, Complex<float>* to, Shape shape, int columns,
                       FftDirection direction);

} // namespace phasor::gpu
