#pragma once

#include <filesystem>

namespace phasor {

/// The bytes that a classic netCDF file needs, by its header; zero for any other file. The netCDF library reads what
/// is missing from such a file as zeros, and does not tell where a variable lies.
double classic_netcdf_length(const std::filesystem::path& path);

} // namespace phasor
