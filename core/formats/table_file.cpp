#include "core/formats/table_file.hpp"

#include "core/formats/files.hpp"

#include <fmt/format.h>

namespace phasor {

void write_csv(const std::filesystem::path& path, const Table& table) {
    std::string text;
    for (const Table::Heading& heading : table.columns) {
        text += heading.name + (&heading == &table.columns.back() ? '\n' : ',');
    }
    for (const std::vector<Value>& row : table.rows) {
        std::vector<std::string> fields;
        for (const Value& value : row) {
            const auto* number = std::get_if<double>(&value);
            fields.push_back(number == nullptr     ? std::get<std::string>(value)
                             : std::isnan(*number) ? ""
                                                   : fmt::format("{:.9g}", *number));
        }
        text += fmt::format("{}\n", fmt::join(fields, ","));
    }
    write_file(path, {text});
}

} // namespace phasor
