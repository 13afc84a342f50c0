#pragma once
// The formats behind read_array.

#include "core/formats/arrays/array_file.hpp"

namespace phasor {

HostArray read_npy(const std::filesystem::path& path, ArrayNeeds needs, Progress& progress);
HostArray read_headerless(const std::filesystem::path& path, const ArraySelection& selection, Progress& progress);
HostArray read_mat(const std::filesystem::path& path, const ArraySelection& selection, ArrayNeeds needs);

// These use GDAL, so they belong within `run_offline`.
/// Whether it is netCDF or HDF5.
bool holds_variables(const std::filesystem::path& path);
HostArray read_variable(const std::filesystem::path& path, const ArraySelection& selection, ArrayNeeds needs,
                        Progress& progress);
HostArray read_raster(const std::filesystem::path& path, const ArraySelection& selection, ArrayNeeds needs,
                      Progress& progress);
HostArray read_raster_picture(const std::filesystem::path& path, Progress& progress);

void reverse_rows(HostArray& array);

/// Drops axes of one element while there are too many. A vector becomes one row.
std::vector<double> without_spare_axes(std::vector<double> lengths, ArrayNeeds needs);

/// The types that a headerless file can have.
std::vector<std::string> raw_type_names();

/// For a file whose first axis runs fastest: where each line along that axis starts among the array's numbers. The
/// imaginary parts' lines follow all the real ones.
inline std::size_t start_of_column(const HostArray& array, std::size_t line) {
    const std::size_t middle = array.lengths.size() == 3 ? array.lengths[1] : 1;
    const std::size_t lines = middle * array.shape.columns;
    const std::size_t part = line < lines ? 0 : 1;
    line -= part * lines;
    return (line % middle * array.shape.columns + line / middle) * array.parts() + part;
}

} // namespace phasor
