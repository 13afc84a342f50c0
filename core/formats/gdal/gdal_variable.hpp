#pragma once

#include "core/formats/gdal/gdal_files.hpp"
#include "core/image/plain_frame.hpp"

#include <optional>

namespace phasor::gdal {

/// An array of a netCDF or HDF5 file, which must stay open.
class Variable {
public:
    /// Takes over the handle.
    Variable(GDALMDArrayH array, std::string name);

    [[nodiscard]] const std::string& name() const { return name_; }
    [[nodiscard]] const std::vector<double>& lengths() const { return lengths_; }

    [[nodiscard]] bool is_numeric() const { return part_type_ != GDT_Unknown; }
    [[nodiscard]] bool is_complex() const { return !parts_.empty(); }
    /// Of a real value, or of each part of a complex one.
    [[nodiscard]] GDALDataType part_type() const { return part_type_; }
    [[nodiscard]] int bits() const;

    // An attribute; empty if there is none.
    [[nodiscard]] std::string text(const char* attribute) const;
    [[nodiscard]] std::vector<double> numbers(const char* attribute) const;
    /// What stands where nothing was written, or NaN.
    [[nodiscard]] double default_fill() const;

    /// With one axis less. It has no attributes of its own.
    [[nodiscard]] Variable slice(std::size_t axis, int index) const;

    /// Places along the first axis that are stored together.
    [[nodiscard]] std::size_t block() const { return blocks_.empty() ? 1 : blocks_.front(); }
    /// For each axis, where GDAL does not know them. A list of another length is ignored.
    void set_blocks(const std::vector<std::size_t>& blocks);
    /// Some places along the first axis, in the order of storage.
    void read(std::size_t first, std::size_t count, bool as_floats, void* numbers) const;

    /// The variable that gives the coordinates along an axis.
    [[nodiscard]] std::optional<Variable> coordinates(std::size_t axis) const;
    /// May be null.
    [[nodiscard]] std::shared_ptr<void> reference_system() const;

private:
    struct Part {
        std::size_t offset;
        GDALDataType type;
    };

    void find_type();

    std::shared_ptr<GDALMDArrayHS> array_;
    std::string name_;
    std::vector<double> lengths_;
    GDALDataType part_type_ = GDT_Unknown;
    std::vector<std::size_t> blocks_;
    std::vector<Part> parts_; ///< the real and the imaginary one of a complex value
    bool is_record_ = false;
};

/// From the coordinates of its first two axes. It adds a note where those are not evenly spaced, or have no datum.
/// `system_text`, in well-known text, serves where GDAL finds no reference system.
PlainFrame frame_of(const Variable& variable, const std::string& system_text, std::vector<std::string>& notes);

} // namespace phasor::gdal
