#include "core/formats/table_file.hpp"

#include "core/formats/files.hpp"

#include <fmt/format.h>

namespace phasor {
namespace {

/// Quoted where it must be. A spreadsheet would run text that starts like a formula, so that gets an apostrophe.
std::string field(const Value& value, int digits = 9) {
    if (const auto* number = std::get_if<double>(&value)) {
        return std::isnan(*number) ? "" : fmt::format("{:.{}g}", *number, digits);
    }
    std::string text = std::get<std::string>(value).find_first_of("=+-@") == 0 ? "'" : "";
    for (const char letter : std::get<std::string>(value)) {
        text.append(letter == '"' ? 2 : 1, letter);
    }
    return text.find_first_of(",\"\r\n") == std::string::npos ? text : '"' + text + '"';
}

} // namespace

std::string csv_text(const Table& table) {
    std::string text;
    for (const Table::Heading& heading : table.columns) {
        text += field(heading.name) + (&heading == &table.columns.back() ? '\n' : ',');
    }
    for (const std::vector<Value>& row : table.rows) {
        for (const Value& value : row) {
            text += field(value, std::max(9, 5 + table.columns[&value - row.data()].decimals)) +
                    (&value == &row.back() ? '\n' : ',');
        }
    }
    return text;
}

void write_csv(const std::filesystem::path& path, const Table& table) {
    write_file(path, {csv_text(table)});
}

} // namespace phasor
