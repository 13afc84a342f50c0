#pragma once
// An HDF5 dataset may keep its values in other files: as raw bytes, behind a link, or as a virtual dataset's sources.
// GDAL lists none of them. These belong within `run_offline`.

#include <filesystem>
#include <string>
#include <vector>

namespace phasor::gdal {

/// Those of all its datasets. Empty for a file of another format.
std::vector<std::filesystem::path> hdf5_sources(const std::filesystem::path& path);

/// Throws if one that the dataset needs is missing or short, where HDF5 would hand over zeros.
void require_hdf5_sources(const std::filesystem::path& path, const std::string& dataset);

} // namespace phasor::gdal
