#include "tests/support/uvfits_builder.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace phasor::test {
namespace {

constexpr std::size_t block = 2880;
constexpr std::size_t name_width = 16;

std::string card(const std::string& keyword, const auto& value) {
    return fmt::format("{:80}", fmt::format("{:8}= {:>20}", keyword, fmt::to_string(value)));
}

std::string text_card(const std::string& keyword, const std::string& value) {
    return fmt::format("{:80}", fmt::format("{:8}= '{:8}'", keyword, value));
}

std::string padded(std::string bytes, char filler) {
    bytes.resize((bytes.size() + block - 1) / block * block, filler);
    return bytes;
}

std::string big_endian(auto number) {
    std::string bytes(reinterpret_cast<const char*>(&number), sizeof number);
    std::ranges::reverse(bytes);
    return bytes;
}

std::string cell(const UvfitsBuilder::Column& column, std::size_t row) {
    std::string bytes;
    unsigned bits = 0;
    for (unsigned bit = 0x80; const double value : column.rows[row]) {
        bytes += big_endian(value);
        bits |= value != 0 ? bit : 0;
        bit >>= 1U;
    }
    return column.holds_bits ? std::string(1, static_cast<char>(bits)) : bytes;
}

std::string table(const std::string& name, const std::vector<UvfitsBuilder::Column>& columns,
                  const std::vector<std::string>& names, const std::map<std::string, std::string>& keywords) {
    const std::size_t rows = columns.front().rows.size();
    std::string data;
    for (std::size_t row = 0; row < rows; ++row) {
        for (const auto& column : columns) {
            data += cell(column, row);
        }
        data += fmt::format("{:{}}", row < names.size() ? names[row] : "", name_width);
    }
    std::string header = text_card("XTENSION", "BINTABLE") + card("BITPIX", 8) + card("NAXIS", 2) +
                         card("NAXIS1", data.size() / rows) + card("NAXIS2", rows) + card("PCOUNT", 0) +
                         card("GCOUNT", 1) + card("TFIELDS", columns.size() + 1);
    for (std::size_t i = 0; i <= columns.size(); ++i) {
        header += text_card(fmt::format("TTYPE{}", i + 1), i < columns.size()  ? columns[i].name
                                                           : name == "AIPS SU" ? "SOURCE"
                                                                               : "REASON");
        header += text_card(fmt::format("TFORM{}", i + 1),
                            i < columns.size()
                                ? fmt::format("{}{}", columns[i].rows[0].size(), columns[i].holds_bits ? 'X' : 'D')
                                : fmt::format("{}A", name_width));
    }
    for (const auto& [keyword, value] : keywords) {
        header += card(keyword, value);
    }
    const std::size_t colon = name.find(':');
    if (colon != std::string::npos) {
        header += card("EXTVER", name.substr(colon + 1));
    }
    return padded(header + text_card("EXTNAME", name.substr(0, colon)) + "END", ' ') + padded(data, '\0');
}

} // namespace

std::string UvfitsBuilder::bytes() const {
    std::string header = card("SIMPLE", "T") + card("BITPIX", -32) + card("NAXIS", axes.size() + 1) + card("NAXIS1", 0);
    for (std::size_t i = 0; i < axes.size(); ++i) {
        header += card(fmt::format("NAXIS{}", i + 2), axes[i].length);
    }
    header +=
        card("EXTEND", "T") + card("GROUPS", "T") + card("PCOUNT", parameters.size()) + card("GCOUNT", groups.size());
    for (std::size_t i = 0; i < axes.size(); ++i) {
        header += text_card(fmt::format("CTYPE{}", i + 2), axes[i].type) +
                  card(fmt::format("CRVAL{}", i + 2), axes[i].value) +
                  card(fmt::format("CDELT{}", i + 2), axes[i].step);
    }
    for (std::size_t i = 0; i < parameters.size(); ++i) {
        header += text_card(fmt::format("PTYPE{}", i + 1), parameters[i]);
    }
    for (const auto& [keyword, value] : keywords) {
        header += card(keyword, value);
    }
    std::string data;
    for (const auto& group : groups) {
        for (const float number : group) {
            data += big_endian(number);
        }
    }
    std::string file = padded(header + "END", ' ') + padded(data, '\0');
    for (const auto& [name, columns] : tables) {
        file += table(name, columns, source_names, table_keywords);
    }
    return file;
}

} // namespace phasor::test
