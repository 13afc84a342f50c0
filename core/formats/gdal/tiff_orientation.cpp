#include "core/formats/gdal/tiff_orientation.hpp"

#include <fstream>

namespace phasor {

int tiff_orientation(const std::filesystem::path& path) {
    constexpr std::uint64_t classic_tiff = 42;
    constexpr std::uint64_t big_tiff = 43;
    constexpr std::uint64_t orientation_tag = 274;
    std::ifstream file(path, std::ios::binary);
    const int order = file.get();
    const auto number_at = [&](std::uint64_t place, unsigned bytes) {
        file.seekg(static_cast<std::streamoff>(place));
        std::uint64_t value = 0;
        for (unsigned byte = 0; byte < bytes; ++byte) {
            value |= static_cast<std::uint64_t>(file.get()) << 8 * (order == 'M' ? bytes - 1 - byte : byte);
        }
        return value;
    };
    const std::uint64_t version = number_at(2, 2);
    if ((order != 'I' && order != 'M') || (version != classic_tiff && version != big_tiff)) {
        return 1;
    }
    // An entry has a tag and a type of two bytes each, then a count and a value of a word each.
    const unsigned word = version == big_tiff ? 8 : 4;
    const unsigned count_bytes = version == big_tiff ? 8 : 2;
    const std::uint64_t directory = number_at(word, word);
    const std::uint64_t entries = number_at(directory, count_bytes);
    for (std::uint64_t index = 0; index < entries && file; ++index) {
        const std::uint64_t entry = directory + count_bytes + index * (4 + 2 * word);
        if (number_at(entry, 2) == orientation_tag) {
            return static_cast<int>(number_at(entry + 4 + word, 2));
        }
    }
    return 1;
}

} // namespace phasor
