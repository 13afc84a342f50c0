#pragma once

#include "core/sar/focusing/plan.hpp"

namespace phasor::gpu {

/// The whole row pass in one kernel, which reads and writes the array once instead of five times. Returns false,
/// having done nothing, unless the rows have a padded length from 4096 to 27648 and fit in this card's shared memory.
bool try_fused_rows(const sar::RowPass& pass, Complex<float>* array, Shape used);

} // namespace phasor::gpu
