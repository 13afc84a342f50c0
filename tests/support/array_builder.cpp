#include "tests/support/array_builder.hpp"

#include <fmt/format.h>

#include <array>
#include <cstring>

namespace phasor::test {
namespace {

std::string little(std::size_t number, int bytes) {
    return stored_as<std::uint64_t, std::size_t>({number}).substr(0, bytes);
}

std::string word(std::size_t number) {
    return stored_as<std::uint32_t, std::size_t>({number}, true);
}

std::string counted(const std::string& text) {
    return word(text.size()) + text + std::string((4 - text.size() % 4) % 4, '\0');
}

std::string netcdf_attributes(const NetcdfVariable& variable) {
    const std::size_t count = variable.numbers.size() + variable.texts.size();
    std::string bytes = word(count > 0 ? 12 : 0) + word(count);
    for (const auto& [name, numbers] : variable.numbers) {
        bytes += counted(name) + word(5) + word(numbers.size()) + stored_as<float>(numbers, true);
    }
    for (const auto& [name, text] : variable.texts) {
        bytes += counted(name) + word(2) + counted(text);
    }
    return bytes;
}

} // namespace

std::string npy(const std::string& type, const std::string& shape, bool fortran, const std::string& data) {
    const std::string header = fmt::format("{{'descr': '{}', 'fortran_order': {}, 'shape': ({}), }}\n", type,
                                           fortran ? "True" : "False", shape);
    return std::string("\x93NUMPY\x01\x00", 8) + little(header.size(), 2) + header + data;
}

std::string envi_header(int rows, int columns, int type, const std::string& more) {
    return fmt::format("ENVI\nsamples = {}\nlines = {}\nbands = 1\ndata type = {}\ninterleave = bsq\n{}\n", columns,
                       rows, type, more);
}

std::string tiff(const std::vector<TiffImage>& images) {
    std::string file = "II" + little(42, 2);
    for (const TiffImage& image : images) {
        const std::size_t start = file.size() + 4;
        file += little(start + image.data.size(), 4) + image.data;
        std::map<int, int> tags = image.tags;
        tags.insert({{256, image.columns},
                     {257, image.rows},
                     {258, image.bits},
                     {262, 1},
                     {273, static_cast<int>(start)},
                     {277, image.bands},
                     {278, image.rows},
                     {279, static_cast<int>(image.data.size())},
                     {339, image.format}});
        file += little(tags.size(), 2);
        for (const auto& [tag, value] : tags) {
            file += little(tag, 2) + little(3, 2) + little(1, 4) + little(value, 4);
        }
    }
    return file + little(0, 4);
}

std::map<int, std::string> tiff_tags(const std::string& file) {
    const auto number = [&](std::size_t place, std::size_t bytes) {
        std::size_t value = 0;
        std::memcpy(&value, file.substr(place, bytes).data(), bytes);
        return value;
    };
    constexpr std::array<std::size_t, 13> type_bytes{0, 1, 1, 2, 4, 8, 1, 1, 2, 4, 8, 4, 8};
    std::map<int, std::string> tags;
    const std::size_t directory = number(4, 4);
    for (std::size_t index = 0; index < number(directory, 2); ++index) {
        const std::size_t entry = directory + 2 + 12 * index;
        const std::size_t bytes = type_bytes.at(number(entry + 2, 2)) * number(entry + 4, 4);
        tags[static_cast<int>(number(entry, 2))] = file.substr(bytes > 4 ? number(entry + 8, 4) : entry + 8, bytes);
    }
    return tags;
}

std::string netcdf(const std::vector<std::pair<std::string, int>>& dimensions,
                   const std::vector<NetcdfVariable>& variables) {
    const auto header = [&](std::size_t start) {
        std::string bytes = "CDF\1" + word(0) + word(10) + word(dimensions.size());
        for (const auto& [name, length] : dimensions) {
            bytes += counted(name) + word(length);
        }
        bytes += word(0) + word(0) + word(11) + word(variables.size());
        for (const NetcdfVariable& variable : variables) {
            bytes += counted(variable.name) + word(variable.dimensions.size()) +
                     stored_as<std::uint32_t>(variable.dimensions, true) + netcdf_attributes(variable) + word(5) +
                     word(4 * variable.values.size()) + word(start);
            start += 4 * variable.values.size();
        }
        return bytes;
    };
    std::string file = header(header(0).size());
    for (const NetcdfVariable& variable : variables) {
        file += stored_as<float>(variable.values, true);
    }
    return file;
}

} // namespace phasor::test
