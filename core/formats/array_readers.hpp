#pragma once
// The formats behind read_array.

#include "core/formats/array_file.hpp"

namespace phasor {

HostArray read_npy(const std::filesystem::path& path, ArrayNeeds needs, Progress& progress);
HostArray read_headerless(const std::filesystem::path& path, const ArraySelection& selection, Progress& progress);
HostArray read_mat(const std::filesystem::path& path, const ArraySelection& selection, ArrayNeeds needs);
HostArray read_with_gdal(const std::filesystem::path& path, const ArraySelection& selection);
HostArray read_picture_with_gdal(const std::filesystem::path& path);

/// Drops axes of one element while there are too many. A vector becomes one row.
std::vector<double> without_spare_axes(std::vector<double> lengths, ArrayNeeds needs);

/// The types that a headerless file can have.
std::vector<std::string> raw_type_names();

/// Where each line along the first axis starts in the array, for a file whose first axis runs fastest. The line's
/// elements lie `array.shape.size() / array.lengths.front()` apart.
inline std::size_t start_of_column(const HostArray& array, std::size_t line) {
    const std::size_t middle = array.lengths.size() == 3 ? array.lengths[1] : 1;
    return line % middle * array.shape.columns + line / middle;
}

} // namespace phasor
