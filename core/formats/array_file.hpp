#pragma once

#include "core/base/buffer.hpp"
#include "core/base/cpu.hpp"
#include "core/base/progress.hpp"
#include "core/base/settings.hpp"

namespace phasor {

struct HostArray {
    Shape shape;
    Buffer<Complex<float>, Cpu> values;
    std::size_t blanked = 0; ///< values that were not finite, and are now zero
};

/// What a file cannot say about itself.
struct ArraySelection {
    std::optional<std::string> variable; ///< of a MAT file
    std::optional<std::string> raw_type; ///< set for a file with no header of a known format
    std::optional<int> width;
    bool big_endian = false;
    std::size_t header_bytes = 0;
};

/// The parameters that make an ArraySelection, for any engine that reads arrays.
std::vector<Parameter> array_parameters();
ArraySelection array_selection(const Settings& settings);

/// A 2-D complex array from NPY, MAT, headerless binary, or anything that GDAL opens. Errors name the file and the
/// cause.
HostArray read_complex_array(const std::filesystem::path& path, const ArraySelection& selection, Progress& progress);

} // namespace phasor
