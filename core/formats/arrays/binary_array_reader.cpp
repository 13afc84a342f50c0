// NPY and headerless files: both are a block of numbers at an offset.

#include "core/base/text.hpp"
#include "core/device/parallel.hpp"
#include "core/formats/arrays/array_readers.hpp"
#include "core/formats/arrays/iq_pairs.hpp"
#include "core/formats/arrays/stored_values.hpp"
#include "core/formats/files.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <fstream>
#include <mutex>
#include <numeric>

namespace phasor {
namespace {

struct Block {
    std::filesystem::path path;
    std::size_t offset;
    bool big_endian;
    bool by_column = false;
    bool parts_apart = false;  ///< by column, with all real parts before the imaginary ones
    bool second_lines = false; ///< each line follows one that is not wanted
};

/// A number of 16 bits with a sign, five bits of exponent and ten of fraction.
struct Half {
    std::uint16_t bits;

    explicit operator float() const {
        const int exponent = bits >> 10 & 31;
        const auto fraction = static_cast<float>(bits & 1023);
        const float size = exponent == 0   ? fraction * 0x1p-24F
                           : exponent < 31 ? std::ldexp(1024 + fraction, exponent - 25)
                           : fraction == 0 ? HUGE_VALF
                                           : no_value;
        return bits >> 15 == 0 ? size : -size;
    }
};

/// Two floats, of which only the second counts.
struct SecondFloat {
    std::array<float, 2> both;
};

template <class Part>
float value_of(std::array<char, sizeof(Part)> bytes, bool big_endian, Narrowing& narrow) {
    if (big_endian) {
        std::ranges::reverse(bytes);
    }
    const auto stored = std::bit_cast<Part>(bytes);
    if constexpr (std::is_same_v<Part, double>) {
        return narrow(stored);
    } else if constexpr (std::is_same_v<Part, SecondFloat>) {
        return stored.both[big_endian ? 0 : 1]; // reversing the bytes has swapped the two
    } else {
        return static_cast<float>(stored);
    }
}

template <class Part>
void read_numbers(const Block& block, HostArray& array, Progress& progress) {
    using Bytes = std::array<char, sizeof(Part)>;
    const std::size_t together = block.parts_apart ? 1 : array.parts();
    const std::size_t length = block.by_column ? array.lengths.front() : array.shape.columns;
    const std::size_t numbers = together * length;
    const std::size_t lines = array.numbers.size() / numbers;
    const std::size_t skipped = block.second_lines ? numbers * sizeof(Part) : 0;
    const bool lies_as_needed = std::is_same_v<Part, float> && !block.big_endian && !block.by_column;
    std::atomic<std::size_t> done = 0;
    Narrowing overall;
    std::mutex merging;
    // On all cores, since copying out of the page cache is what takes the time.
    parallel_ranges(lines, divide_up<std::size_t>(1 << 18, numbers), [&](std::size_t first, std::size_t last) {
        std::ifstream file(block.path, std::ios::binary);
        file.seekg(static_cast<std::streamoff>(block.offset + first * (skipped + numbers * sizeof(Part))));
        std::vector<Bytes> stored(lies_as_needed ? 0 : numbers);
        Narrowing narrow;
        const auto number = [&](Bytes bytes) { return value_of<Part>(bytes, block.big_endian, narrow); };
        for (std::size_t line = first; line < last; ++line) {
            float* out = array.numbers.data() + (block.by_column ? start_of_column(array, line) : line * numbers);
            if (!file.ignore(static_cast<std::streamsize>(skipped))
                     .read(lies_as_needed ? reinterpret_cast<char*>(out) : stored.front().data(),
                           static_cast<std::streamsize>(numbers * sizeof(Part)))) {
                throw Error("the file is truncated");
            }
            for (std::size_t i = 0; block.by_column && i < length; ++i) {
                std::transform(&stored[i * together], &stored[i * together] + together,
                               out + i * (array.numbers.size() / length), number);
            }
            if (!block.by_column) {
                std::ranges::transform(stored, out, number);
            }
            progress.throw_if_cancelled();
        }
        progress.report(static_cast<double>(done += last - first) / static_cast<double>(lines));
        const std::scoped_lock lock(merging);
        overall.merge(narrow);
    });
    overall.require_fit();
}

struct NumberType {
    std::string_view name; ///< empty for one that only NPY has
    std::string_view npy_code;
    bool is_complex;
    bool is_unsigned;
    std::size_t bytes;
    void (*read)(const Block&, HostArray&, Progress&);
};

template <class Part>
constexpr NumberType made_of(std::string_view name, std::string_view npy_code) {
    const bool is_complex = name.starts_with("complex");
    return {
        name, npy_code, is_complex, std::is_unsigned_v<Part>, sizeof(Part) * (is_complex ? 2 : 1), read_numbers<Part>};
}

constexpr std::string_view alternate_lines = "alt-line";

constexpr std::array number_types{made_of<float>("complex64", "c8"),
                                  made_of<double>("complex128", "c16"),
                                  made_of<std::int16_t>("complex-int16", ""),
                                  made_of<std::int8_t>("complex-int8", ""),
                                  made_of<std::uint8_t>("complex-uint8", ""),
                                  made_of<std::uint16_t>("complex-uint16", ""),
                                  made_of<float>("float32", "f4"),
                                  made_of<double>("float64", "f8"),
                                  made_of<std::int16_t>("int16", "i2"),
                                  made_of<std::uint16_t>("uint16", "u2"),
                                  made_of<std::int8_t>("int8", "i1"),
                                  made_of<std::uint8_t>("uint8", "u1"),
                                  made_of<float>(alternate_lines, ""),
                                  made_of<SecondFloat>("alt-sample", ""),
                                  made_of<Half>("", "f2"),
                                  made_of<std::int32_t>("", "i4"),
                                  made_of<std::uint32_t>("", "u4"),
                                  made_of<std::int64_t>("", "i8"),
                                  made_of<std::uint64_t>("", "u8"),
                                  made_of<std::uint8_t>("", "b1")};

/// What follows a key in NPY's header, between two marks.
std::string_view entry(std::string_view header, std::string_view key, char opening, char closing) {
    const std::size_t start = header.find(opening, header.find(':', header.find(key)));
    const std::size_t end = start == std::string_view::npos ? start : header.find(closing, start + 1);
    if (end == std::string_view::npos) {
        throw Error(fmt::format("its NPY header has no {}", key));
    }
    return header.substr(start + 1, end - start - 1);
}

std::vector<double> npy_lengths(std::string_view shape) {
    std::vector<double> lengths;
    while (const auto length = take_number(shape = trimmed(shape))) {
        lengths.push_back(*length);
        shape.remove_prefix(std::min(shape.find_first_not_of("L,"), shape.size()));
    }
    return lengths;
}

} // namespace

std::vector<std::string> raw_type_names() {
    std::vector<std::string> names;
    for (const NumberType& type : number_types) {
        if (!type.name.empty()) {
            names.emplace_back(type.name);
        }
    }
    return names;
}

HostArray read_npy(const std::filesystem::path& path, ArrayNeeds needs, Progress& progress) {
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
        number_types, [&](const NumberType& one) { return code.size() > 1 && one.npy_code == code.substr(1); });
    if (type == number_types.end()) {
        throw Error(fmt::format(
            "its type '{}' is not a whole number, a float of 16 to 64 bits, complex64 or complex128", code));
    }
    std::vector<double> lengths = npy_lengths(entry(header, "shape", '(', ')'));
    Block block{path, static_cast<std::size_t>(file.tellg()), code.front() == '>',
                trimmed(entry(header, "fortran_order", ':', ',')) == "True"};
    const double bytes =
        std::accumulate(lengths.begin(), lengths.end(), static_cast<double>(type->bytes), std::multiplies());
    const std::uintmax_t held = std::filesystem::file_size(path) - block.offset;
    require_file_to_hold(bytes, held);
    const bool in_pairs = !type->is_complex && ends_in_pairs(lengths, needs);
    if (in_pairs) {
        lengths.pop_back();
        block.parts_apart = block.by_column;
    }
    HostArray array(without_spare_axes(lengths, needs), type->is_complex || in_pairs);
    type->read(block, array, progress);
    if (in_pairs) {
        settle_last_axis(array, type->is_unsigned, needs);
    }
    array.is_from_bytes = type->bytes == 1;
    if (bytes < static_cast<double>(held)) {
        array.notes.push_back(
            fmt::format("{:.0f} bytes after the file's first array were not read", static_cast<double>(held) - bytes));
    }
    return array;
}

HostArray read_headerless(const std::filesystem::path& path, const ArraySelection& selection, Progress& progress) {
    const NumberType& type = *std::ranges::find(number_types, selection.raw_type.value_or(""), &NumberType::name);
    const int width = selection.width.value_or(1);
    const std::size_t size = std::filesystem::file_size(path);
    const std::size_t bytes = size - std::min(size, selection.header_bytes);
    const bool second_lines = type.name == alternate_lines;
    const std::size_t row_bytes = width * type.bytes * (second_lines ? 2 : 1);
    const std::size_t rows = bytes / row_bytes;
    if (rows * row_bytes != bytes) {
        throw Error(fmt::format("a width of {} does not divide the file: rows of {} bytes leave {} of its {} over. "
                                "Check width, raw-type and header-bytes",
                                width, row_bytes, bytes % row_bytes, bytes));
    }
    HostArray array(std::vector{static_cast<double>(rows), 1.0 * width}, type.is_complex);
    type.read({.path = path,
               .offset = selection.header_bytes,
               .big_endian = selection.big_endian,
               .second_lines = second_lines},
              array, progress);
    if (type.is_complex && type.is_unsigned) {
        centre_unsigned(array);
    }
    array.is_from_bytes = type.bytes == 1;
    // Swapped bytes scatter the exponents, which no measurement does.
    const std::span numbers(array.numbers.data(), std::min<std::size_t>(array.numbers.size(), 1 << 20));
    const auto large =
        std::ranges::count_if(numbers, [](float value) { return std::abs(value) > 1e25F && std::abs(value) < 1e35F; });
    const auto small = std::ranges::count_if(
        numbers, [](float value) { return std::abs(value) > 1e-35F && std::abs(value) < 1e-25F; });
    if (100 * std::min(large, small) > std::ssize(numbers)) {
        throw Error("its values are of all sizes from 1e-35 to 1e35; check byte-order, raw-type and header-bytes");
    }
    return array;
}

} // namespace phasor
