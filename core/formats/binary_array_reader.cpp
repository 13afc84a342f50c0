// NPY and headerless files: both are a block of numbers at an offset.

#include "core/base/text.hpp"
#include "core/formats/array_readers.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <fstream>

namespace phasor {
namespace {

struct Block {
    std::size_t offset;
    bool big_endian;
    bool by_column;
};

template <class Part>
void read_pairs(std::ifstream& file, const Block& block, HostArray& array, Progress& progress) {
    using Bytes = std::array<char, sizeof(Part)>;
    const auto number = [&](Bytes bytes) {
        if (block.big_endian) {
            std::ranges::reverse(bytes);
        }
        return static_cast<float>(std::bit_cast<Part>(bytes));
    };
    const int lines = block.by_column ? array.shape.columns : array.shape.rows;
    const std::size_t length = array.shape.size() / lines;
    const std::size_t stride = block.by_column ? array.shape.columns : 1;
    std::vector<Bytes> parts(2 * length);
    file.seekg(static_cast<std::streamoff>(block.offset));
    for (int line = 0; line < lines; ++line) {
        if (!file.read(parts.front().data(), static_cast<std::streamsize>(parts.size() * sizeof(Part)))) {
            throw Error("the file is truncated");
        }
        Complex<float>* out = array.values.data() + (block.by_column ? line : line * length);
        for (std::size_t i = 0; i < length; ++i) {
            out[i * stride] = {number(parts[2 * i]), number(parts[2 * i + 1])};
        }
        progress.report(1.0 * line / lines);
    }
}

struct PairType {
    std::string_view name;
    std::string_view npy_code;
    std::size_t bytes;
    void (*read)(std::ifstream&, const Block&, HostArray&, Progress&);
};

constexpr std::array pair_types{PairType{"complex64", "c8", 8, read_pairs<float>},
                                PairType{"complex128", "c16", 16, read_pairs<double>},
                                PairType{"complex-int16", "", 4, read_pairs<std::int16_t>},
                                PairType{"complex-int8", "", 2, read_pairs<std::int8_t>}};

/// What follows a key in NPY's header, between two marks.
std::string_view entry(std::string_view header, std::string_view key, char opening, char closing) {
    const std::size_t start = header.find(opening, header.find(':', header.find(key)));
    const std::size_t end = start == std::string_view::npos ? start : header.find(closing, start + 1);
    if (end == std::string_view::npos) {
        throw Error(fmt::format("its NPY header has no {}", key));
    }
    return header.substr(start + 1, end - start - 1);
}

/// Without the axes that have one element.
std::vector<double> npy_lengths(std::string_view shape) {
    std::vector<double> lengths;
    while (const auto length = take_number(shape = trimmed(shape))) {
        if (*length != 1) {
            lengths.push_back(*length);
        }
        shape.remove_prefix(std::min(shape.find_first_not_of("L,"), shape.size()));
    }
    return lengths;
}

} // namespace

HostArray read_npy(const std::filesystem::path& path, Progress& progress) {
    std::ifstream file(path, std::ios::binary);
    std::string header(8, '\0');
    if (!file.read(header.data(), 8) || !header.starts_with("\x93NUMPY")) {
        throw Error("this is not an NPY file");
    }
    std::uint32_t length = 0;
    file.read(reinterpret_cast<char*>(&length), header[6] == 1 ? 2 : 4);
    header.resize(std::min(length, 1U << 16U));
    if (!file.read(header.data(), std::ssize(header))) {
        throw Error("the file is truncated");
    }

    const std::string_view code = entry(header, "descr", '\'', '\'');
    const auto* type = std::ranges::find_if(
        pair_types, [&](const PairType& one) { return code.size() > 1 && one.npy_code == code.substr(1); });
    if (type == pair_types.end()) {
        if (code.find_first_of("fiub") == 1) {
            refuse_real_values();
        }
        throw Error(fmt::format("its type '{}' is neither complex64 nor complex128", code));
    }
    const std::vector<double> lengths = npy_lengths(entry(header, "shape", '(', ')'));
    if (lengths.size() != 2) {
        throw Error(fmt::format("the array has {} axes; this needs two", lengths.size()));
    }
    const Block block{static_cast<std::size_t>(file.tellg()), code.front() == '>',
                      trimmed(entry(header, "fortran_order", ':', ',')) == "True"};
    if (lengths[0] * lengths[1] * static_cast<double>(type->bytes) >
        static_cast<double>(std::filesystem::file_size(path) - block.offset)) {
        throw Error("the file is truncated: its header describes more than it holds");
    }
    HostArray array = make_array(lengths[0], lengths[1]);
    type->read(file, block, array, progress);
    return array;
}

HostArray read_headerless(const std::filesystem::path& path, const ArraySelection& selection, Progress& progress) {
    const PairType& type = *std::ranges::find(pair_types, selection.raw_type.value_or(""), &PairType::name);
    const int width = selection.width.value_or(1);
    const std::size_t size = std::filesystem::file_size(path);
    const std::size_t bytes = size - std::min(size, selection.header_bytes);
    const std::size_t rows = bytes / (width * type.bytes);
    if (rows * width * type.bytes != bytes) {
        throw Error(fmt::format("a width of {} does not divide the file: rows of {} bytes leave {} of its {} over. "
                                "Check width, raw-type and header-bytes",
                                width, width * type.bytes, bytes % (width * type.bytes), bytes));
    }
    HostArray array = make_array(static_cast<double>(rows), width);
    std::ifstream file(path, std::ios::binary);
    type.read(file, {selection.header_bytes, selection.big_endian, false}, array, progress);
    return array;
}

} // namespace phasor
