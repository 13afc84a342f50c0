#pragma once
// An HDF5 dataset may keep its values in other files: as raw bytes, behind a link, or as a virtual dataset's sources.
// GDAL lists none of them. These belong within `run_offline`.

#include <filesystem>
#include <string>
#include <vector>

namespace phasor::gdal {

/// Those of all its datasets. Empty for a file of another format.
std::vector<std::filesystem::path> hdf5_sources(const std::filesystem::path& path);

/// What GDAL does not tell of a dataset.
struct Hdf5Storage {
    std::vector<std::size_t> chunk; ///< its length along each axis; empty if there are no chunks
    bool has_signed_bytes = false;  ///< before version 3.7, GDAL calls them unsigned
};

/// Throws if one that the dataset needs is missing or short, where HDF5 would hand over zeros.
Hdf5Storage checked_hdf5_storage(const std::filesystem::path& path, const std::string& dataset);

} // namespace phasor::gdal
