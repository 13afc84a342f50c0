#include "core/formats/gdal/netcdf_length.hpp"

#include "core/base/error.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <fstream>
#include <vector>

namespace phasor {
namespace {

double padded(double bytes) {
    return 4 * std::ceil(bytes / 4);
}

/// Reads a header's big-endian fields, whose widths depend on the version.
class Header {
public:
    Header(std::istream& file, int version) : file_(file), version_(version) {}

    double number(int bytes) {
        double value = 0;
        for (int byte = 0; byte < bytes; ++byte) {
            value = 256 * value + file_.get();
        }
        if (!file_) {
            throw Error("the file is truncated");
        }
        return value;
    }
    double count() { return number(version_ == 5 ? 8 : 4); }
    double offset() { return number(version_ == 1 ? 4 : 8); }

    /// The number of entries, after the list's tag.
    std::size_t list() {
        number(4);
        return entries();
    }
    std::size_t entries() { return static_cast<std::size_t>(std::min(count(), longest)); }

    double bytes_of_type() {
        constexpr std::array bytes{0, 1, 1, 2, 4, 4, 8, 1, 2, 4, 8, 8};
        const auto type = static_cast<std::size_t>(number(4));
        return type < bytes.size() ? bytes.at(type) : 0;
    }

    void skip_name() { skip(count()); }
    void skip_attributes() {
        for (std::size_t left = list(); left > 0; --left) {
            skip_name();
            const double each = bytes_of_type();
            skip(each * count());
        }
    }

private:
    static constexpr double longest = 0x1p50;

    void skip(double bytes) {
        file_.seekg(static_cast<std::streamoff>(std::min(padded(bytes), longest)), std::ios::cur);
    }

    std::istream& file_;
    int version_;
};

struct Variable {
    double start = 0;
    double bytes = 1; ///< of one record, if it has records
    bool has_records = false;
};

Variable next_variable(Header& header, const std::vector<double>& dimensions) {
    Variable variable;
    header.skip_name();
    for (std::size_t left = header.entries(); left > 0; --left) {
        const std::size_t dimension = header.entries();
        if (dimension >= dimensions.size()) {
            throw Error("its netCDF header is damaged");
        }
        variable.has_records = variable.has_records || dimensions[dimension] == 0;
        variable.bytes *= std::max(dimensions[dimension], 1.0);
    }
    header.skip_attributes();
    variable.bytes *= header.bytes_of_type();
    header.count(); // its size again, which overflows for a large one
    variable.start = header.offset();
    return variable;
}

} // namespace

double classic_netcdf_length(const std::filesystem::path& path) {
    std::ifstream file(path, std::ios::binary);
    std::string magic(4, '\0');
    if (!file.read(magic.data(), 4) || (magic != "CDF\1" && magic != "CDF\2" && magic != "CDF\5")) {
        return 0;
    }
    Header header(file, magic.back());
    const double stated_records = header.count();
    const bool is_streamed = stated_records == 0x1p32 - 1 || stated_records >= 0x1p63;
    const double records = is_streamed ? 0 : stated_records;
    std::vector<double> dimensions;
    for (std::size_t left = header.list(); left > 0; --left) {
        header.skip_name();
        dimensions.push_back(header.count());
    }
    header.skip_attributes();
    std::vector<Variable> variables;
    double record_bytes = 0;
    for (std::size_t left = header.list(); left > 0; --left) {
        const Variable& variable = variables.emplace_back(next_variable(header, dimensions));
        record_bytes += variable.has_records ? padded(variable.bytes) : 0;
    }
    const bool is_packed = std::ranges::count(variables, true, &Variable::has_records) == 1;
    double length = 0;
    for (const auto& [start, bytes, has_records] : variables) {
        if (!has_records || records > 0) {
            const double before_last = has_records ? (records - 1) * (is_packed ? bytes : record_bytes) : 0;
            length = std::max(length, start + before_last + bytes);
        }
    }
    return length;
}

} // namespace phasor
