#pragma once
// The files behind a dataset. Call these within `run_offline`.

#include <filesystem>
#include <vector>

namespace phasor::gdal {

/// The local files that a VRT names, and those that VRTs among them name. It opens no dataset.
std::vector<std::filesystem::path> sources_of_vrt(const std::filesystem::path& path);

/// All that GDAL reads for this file, through any depth of VRTs.
std::vector<std::filesystem::path> files_of_dataset(const std::filesystem::path& path);

/// GDAL reads what is missing from a raw file as zeros, and passes over a side file that is damaged. This throws
/// instead, also for a VRT's sources. Returns notes on files that hold more than their headers describe, and
/// on what a source says that its VRT does not.
std::vector<std::string> check_files(const std::filesystem::path& path);

} // namespace phasor::gdal
