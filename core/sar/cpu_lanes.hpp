#pragma once

#include "core/sar/device_focuser.hpp"

namespace phasor::sar {

// The CPU's passes on a register's worth of lines at once. Both return false, having done nothing, unless the length
// suits LaneFft.

bool try_columns_in_lanes(const ColumnJob& job, const Progress& progress);
bool try_rows_in_lanes(const Plan& plan, const RowPass& pass, Complex<float>* array, const Progress& progress);

} // namespace phasor::sar
