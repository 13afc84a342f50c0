#pragma once

#include "core/sar/plan.hpp"
#include "gpu/sar/row_order.cuh"

namespace phasor::gpu {

/// The whole row pass in one kernel, which reads and writes the array once instead of five times. Returns false,
/// having done nothing, unless the rows have one of a few common lengths and fit in this card's shared memory.
bool try_fused_rows(const sar::RowPass& pass, Complex<float>* array, Shape used, const RowOrder& order);

} // namespace phasor::gpu
