#pragma once

// Reads arrays from any format, and applies what their files say about the values.

#include "core/base/progress.hpp"
#include "core/device/buffer.hpp"
#include "core/device/cpu.hpp"
#include "core/image/layer.hpp"
#include "core/image/plain_frame.hpp"

#include <filesystem>

namespace phasor {

/// A real or complex array of two or three axes, in single precision and row-major order.
struct HostArray {
    /// Uninitialised. Throws if the size is not that of an image, or cannot fit.
    HostArray(const std::vector<double>& axis_lengths, bool complex);
    HostArray(Shape size, bool complex)
        : HostArray(std::vector<double>{1.0 * size.rows, 1.0 * size.columns}, complex) {}

    /// Another engine's layer of floats or of complex ones, whose pixels stay where they were computed.
    explicit HostArray(const Layer& layer);

    /// Brings linked pixels to the host, where they can be changed.
    void unlink();
    [[nodiscard]] std::size_t bytes() const { return shape.size() * parts() * sizeof(float); }
    [[nodiscard]] int parts() const { return is_complex ? 2 : 1; }
    [[nodiscard]] Complex<float>* pairs() { return reinterpret_cast<Complex<float>*>(numbers.data()); }
    [[nodiscard]] const Complex<float>* pairs() const {
        return reinterpret_cast<const Complex<float>*>(numbers.data());
    }

    std::vector<int> lengths;
    Shape shape; ///< with all axes but the last as its rows
    bool is_complex;
    Buffer<float, Cpu> numbers;           ///< NaN where the file has no data
    std::shared_ptr<const Raster> linked; ///< in place of `numbers`
    PlainFrame frame;
    std::string unit;               ///< of the values, where the file states one
    bool is_from_bytes = false;     ///< whole numbers of eight bits, which the file does not scale
    std::vector<std::string> notes; ///< on what was done to its values
};

/// What a file cannot say about itself.
struct ArraySelection {
    std::optional<std::string> variable; ///< of a MAT, netCDF or HDF5 file
    std::optional<int> band;             ///< from 1
    std::optional<std::string> raw_type; ///< set for a file with no header of a known format
    std::optional<int> width;
    bool big_endian = false;
    std::size_t header_bytes = 0;
    std::string prefix; ///< of the parameters that choose the variable and the band
};

struct ArrayNeeds {
    bool complex = false;
    std::size_t most_axes = 2;
    bool prefers_complex = false; ///< two bands that look like I and Q are taken as such
    bool keeps_real = false;      ///< no two bands or files are joined, whatever their names
    bool applies_unit = false;    ///< otherwise a note names it
};

/// From NPY, MAT, headerless binary, or anything that GDAL opens. Errors name the file and the cause.
HostArray read_array(const std::filesystem::path& path, const ArraySelection& selection, ArrayNeeds needs,
                     Progress& progress);

/// A picture's brightness, or a real array, with row 0 at the bottom.
HostArray read_picture(const std::filesystem::path& path, Progress& progress);

} // namespace phasor
