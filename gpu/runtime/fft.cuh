#pragma once

#include "core/base/fft_direction.hpp"
#include "core/base/shape.hpp"

namespace phasor::gpu {

void transform_rows(Complex<float>* array, Shape shape, FftDirection direction);
/// The first `columns` of them. `from` may be `to`.
void transform_columns(const Complex<float>* from, Complex<float>* to, Shape shape, int columns,
                       FftDirection direction);

} // namespace phasor::gpu
