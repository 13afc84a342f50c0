#pragma once
// GDAL brings a hundred libraries with it, so it is loaded on first use rather than at every start.

namespace phasor::gdal {

/// Of GDAL or of one of those libraries. Throws if there is none.
void* function_named(const char* name);
bool has_function(const char* name);

} // namespace phasor::gdal
