#pragma once
// Array files, byte by byte as their specifications describe them.

#include <algorithm>
#include <map>
#include <string>
#include <vector>

namespace phasor::test {

template <class Part, class Number = double>
std::string stored_as(const std::vector<Number>& numbers, bool big_endian = false) {
    std::string bytes;
    for (const Number number : numbers) {
        const auto part = static_cast<Part>(number);
        std::string one(reinterpret_cast<const char*>(&part), sizeof part);
        if (big_endian) {
            std::ranges::reverse(one);
        }
        bytes += one;
    }
    return bytes;
}

std::string npy(const std::string& type, const std::string& shape, bool fortran, const std::string& data);

std::string envi_header(int rows, int columns, int type, const std::string& more = "");

struct TiffImage {
    enum Format : std::uint8_t { unsigned_whole = 1, signed_whole = 2, floating = 3, complex_whole = 5 };

    int rows = 0;
    int columns = 0;
    int bits = 32;
    Format format = floating;
    std::string data; ///< with a pixel's bands together
    int bands = 1;
    std::map<int, int> tags; ///< further ones, each of one short number
};

/// Little-endian, with one strip for each image.
std::string tiff(const std::vector<TiffImage>& images);

/// The tags of such a file's first image, by number: the bytes of each one's values.
std::map<int, std::string> tiff_tags(const std::string& file);

struct NetcdfVariable {
    std::string name;
    std::vector<int> dimensions;
    std::vector<double> values; ///< stored as floats, as are the numeric attributes
    std::map<std::string, std::vector<double>> numbers;
    std::map<std::string, std::string> texts;
};

/// The classic format.
std::string netcdf(const std::vector<std::pair<std::string, int>>& dimensions,
                   const std::vector<NetcdfVariable>& variables);

} // namespace phasor::test
