#pragma once

#include "core/base/shape.hpp"
#include "core/device/fft_direction.hpp"

namespace phasor::gpu {

/// One transform down the columns, between two multiplications.
struct ColumnStep {
    const Complex<float>* from; ///< may be `to`
    Shape from_shape;           ///< beyond its rows, the input is zero
    Complex<float>* to;
    Shape shape;
    int columns;
    const Complex<float>* before; ///< by row; null for none
    const Complex<float>* after;
    FftDirection direction;
    // As in sar::ColumnJob.
    int first_kept = 0;
    Shape kept = shape;
    Complex<float>* out = to;
};

/// The whole step in one kernel, which reads and writes the array once. Returns false, having done nothing, unless the
/// columns have a padded length that it can split, as most from 256 to 147456 are.
bool try_fused_columns(const ColumnStep& step);

} // namespace phasor::gpu
