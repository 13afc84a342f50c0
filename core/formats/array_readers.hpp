#pragma once

// The formats behind read_complex_array.

#include "core/formats/array_file.hpp"

namespace phasor {

HostArray read_npy(const std::filesystem::path& path, Progress& progress);
HostArray read_headerless(const std::filesystem::path& path, const ArraySelection& selection, Progress& progress);
HostArray read_mat(const std::filesystem::path& path, const std::optional<std::string>& variable);
HostArray read_with_gdal(const std::filesystem::path& path);

/// Uninitialised. Throws if the size is not that of an image, or cannot fit.
HostArray make_array(double rows, double columns);

[[noreturn]] void refuse_real_values();

} // namespace phasor
