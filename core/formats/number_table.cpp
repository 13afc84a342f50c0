#include "core/formats/number_table.hpp"

#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "core/formats/files.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace phasor {
namespace {

using Fields = std::vector<std::string>;
constexpr std::size_t absent = std::string::npos;

/// A blank as the separator stands for any run of blanks and tabs.
Fields split(std::string_view line, char separator) {
    Fields fields(1);
    bool quoted = false;
    for (const char c : separator == ' ' ? trimmed(line) : line) {
        if (c == '"') {
            quoted = !quoted;
        } else if (quoted || (c != separator && (separator != ' ' || c != '\t'))) {
            fields.back() += c;
        } else if (separator != ' ' || !fields.back().empty()) {
            fields.emplace_back();
        }
    }
    for (std::string& field : fields) {
        field = std::string(trimmed(field));
    }
    return fields;
}

/// Only semicolon-separated files, where it cannot mean anything else, may have decimal commas.
std::optional<double> number_in(std::string field, char separator) {
    if (separator == ';') {
        std::ranges::replace(field, ',', '.');
    }
    return parse_number(field);
}

std::optional<double> sexagesimal_in(std::string field, char separator) {
    std::ranges::replace(field, ',', separator == ';' ? '.' : ',');
    return parse_sexagesimal(field);
}

bool is_numeric(const std::string& field, char separator) {
    return number_in(field, separator) || sexagesimal_in(field, separator);
}

std::ptrdiff_t count_numbers(const Fields& fields, char separator) {
    return std::ranges::count_if(fields, [&](const std::string& field) { return is_numeric(field, separator); });
}

/// A # inside a field, as in a spreadsheet's #REF!, starts no comment.
std::string_view without_comment(std::string_view line) {
    for (std::size_t mark = line.find('#'); mark != std::string_view::npos; mark = line.find('#', mark + 1)) {
        const std::string_view word = line.substr(mark, line.find_first_of(" \t,;", mark) - mark);
        if (!word.ends_with('!') && word != "#N/A" && word != "#NAME?") {
            return line.substr(0, mark);
        }
    }
    return line;
}

/// Long names may run on, as in "MajorAxis".
bool has_name(const TableColumn& column, const std::string& title) {
    return std::ranges::any_of(column.names, [&](const std::string& name) {
        return title == name || (name.size() > 4 && title.starts_with(name));
    });
}

/// The one that gives the most numbers. Of equals, the one that can tell an empty field.
char find_separator(const std::vector<std::string_view>& lines) {
    const auto numbers_with = [&](char separator) {
        std::ptrdiff_t count = 0;
        for (const std::string_view line : lines) {
            count += count_numbers(split(without_comment(line), separator), separator);
        }
        return count;
    };
    return std::ranges::max({';', ',', '\t', ' '}, {}, numbers_with);
}

class TableReader {
public:
    TableReader(const std::vector<TableColumn>& columns, char separator) : columns_(columns), separator_(separator) {}

    void read_line(std::string_view line, int number) {
        const Fields fields = split(without_comment(line), separator_);
        if (rows_.empty() && !looks_like_data(fields)) {
            read_header(line.substr(std::min(line.find_first_not_of("# "), line.size())));
        } else if (!std::ranges::all_of(fields, &std::string::empty)) {
            read_row(fields, number);
        }
    }

    std::vector<TableRow> finish() {
        if (rows_.empty()) {
            throw Error(fmt::format("it has no lines of numbers; each should give {}", required_names()));
        }
        if (places_.empty() && may_be_numbered_) {
            throw Error(fmt::format("every line starts with a whole number, which may be a name or part of an angle; "
                                    "add a header line that names {}",
                                    required_names()));
        }
        return std::move(rows_);
    }

private:
    /// Broken data must not pass for a title, and be dropped.
    [[nodiscard]] bool looks_like_data(const Fields& fields) const {
        const auto starts_as_number = [](std::string_view field) { return take_number(field).has_value(); };
        const std::ptrdiff_t numbers = count_numbers(fields, separator_);
        return numbers > (places_.empty() ? 1 : 0) ||
               (numbers == 1 && std::ranges::count_if(fields, starts_as_number) > 2);
    }

    [[nodiscard]] std::string required_names() const {
        std::vector<std::string> names;
        for (const TableColumn& column : columns_) {
            if (column.required) {
                names.push_back(column.names.front());
            }
        }
        return fmt::to_string(fmt::join(names, ", "));
    }

    /// Titles read "east", "East (m)", "flux_mJy" or "RA [deg]". A line that lacks a required one is no header.
    void read_header(std::string_view line) {
        std::vector places(columns_.size(), absent);
        std::vector<std::string> units;
        for (const std::string& title : split(line, separator_)) {
            const std::size_t end = std::min(title.find_first_of(" _([/"), title.size());
            if (end == 0 && !title.empty() && !units.empty()) { // a unit that blanks have cut off its title
                units.back() = title;
                continue;
            }
            for (std::size_t column = 0; column < columns_.size(); ++column) {
                if (places[column] == absent && has_name(columns_[column], lower_case(title.substr(0, end)))) {
                    places[column] = units.size();
                }
            }
            units.push_back(title.substr(end));
        }
        for (std::size_t column = 0; column < columns_.size(); ++column) {
            if (columns_[column].required && places[column] == absent) {
                return;
            }
        }
        places_ = places;
        scales_.clear();
        for (std::size_t column = 0; column < columns_.size(); ++column) {
            scales_.push_back(scale_of(columns_[column], places[column] == absent ? "" : units[places[column]]));
        }
    }

    static double scale_of(const TableColumn& column, std::string unit) {
        const bool bracketed = unit.find_first_of("([") != std::string::npos;
        unit.erase(0, bracketed ? unit.find_first_of("([") : 0);
        std::erase_if(unit, [](char c) { return std::string_view(" _()[]/").find(c) != std::string_view::npos; });
        if (unit.empty() || column.dimension == Dimension::none) {
            return column.unit;
        }
        try {
            return parse_quantity("1" + unit, column.dimension);
        } catch (const UsageError&) {
            if (bracketed) {
                throw;
            }
            return column.unit; // the rest of a name such as "major_axis"
        }
    }

    void read_row(const Fields& fields, int line) {
        const bool named = places_.empty() && !is_numeric(fields.front(), separator_) && fields.size() > 1;
        if (rows_.empty()) {
            named_ = named;
        }
        if (const std::string name = lower_case(fields.front()); name == "total" || name == "sum") {
            throw Error("this is a row of totals; remove it");
        }
        TableRow row{line, {}};
        for (std::size_t index = 0; index < columns_.size(); ++index) {
            const TableColumn& column = columns_[index];
            const std::size_t place = places_.empty() ? index + (named_ ? 1 : 0) : places_[index];
            const std::string field = place < fields.size() ? fields[place] : "";
            if (const auto value = sexagesimal_in(field, separator_); value && column.sexagesimal_unit != 0) {
                row.values.push_back(*value *
                                     (field.find('d') == std::string::npos ? column.sexagesimal_unit : degree));
                continue;
            }
            const auto value = number_in(field, separator_);
            if (!value && (column.required || !field.empty())) {
                throw Error(field.empty()
                                ? fmt::format("{} is missing", column.names.front())
                                : fmt::format("{} is '{}', which is not a number", column.names.front(), field));
            }
            row.values.push_back(value.value_or(0) * (places_.empty() ? column.unit : scales_[index]));
        }
        const std::string& first = fields[named_ && fields.size() > 1 ? 1 : 0];
        may_be_numbered_ =
            may_be_numbered_ && first.find_first_not_of("0123456789") == std::string::npos &&
            count_numbers(fields, separator_) > std::ranges::count(columns_, true, &TableColumn::required);
        rows_.push_back(std::move(row));
    }

    const std::vector<TableColumn>& columns_;
    char separator_;
    std::vector<std::size_t> places_; ///< of each column among the fields; empty without a header
    std::vector<double> scales_;
    bool named_ = false;          ///< lines start with a name
    bool may_be_numbered_ = true; ///< lines start with a whole number, and have one to spare
    std::vector<TableRow> rows_;
};

std::vector<std::string_view> lines_of(std::string_view text) {
    std::vector<std::string_view> lines;
    while (!text.empty()) {
        const std::size_t end = std::min(text.find_first_of("\r\n"), text.size());
        lines.push_back(text.substr(0, end));
        text.remove_prefix(std::min(end + (text.substr(end).starts_with("\r\n") ? 2 : 1), text.size()));
    }
    return lines;
}

} // namespace

std::vector<TableRow> read_number_table(const std::filesystem::path& path, const std::vector<TableColumn>& columns) {
    const std::string text = read_text_file(path);
    const std::vector<std::string_view> lines = lines_of(text);
    TableReader reader(columns, find_separator(lines));
    std::string where;
    try {
        for (int index = 0; index < std::ssize(lines); ++index) {
            where = fmt::format(", line {}", index + 1);
            reader.read_line(lines[index], index + 1);
        }
        where.clear();
        return reader.finish();
    } catch (const Error& error) {
        throw Error(fmt::format("{}{}: {}", path.string(), where, error.what()));
    }
}

} // namespace phasor
