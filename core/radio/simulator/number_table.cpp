#include "core/radio/simulator/number_table.hpp"

#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "core/formats/files.hpp"
#include "core/radio/simulator/table_header.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace phasor {
namespace {

/// Of the quote that ends a field which starts with one at `place`; else `place`. Other quotes may mean arcseconds.
std::size_t closing_quote(std::string_view text, std::size_t place) {
    constexpr std::string_view bounds = " \t,;\"\r\n";
    const auto is_bound = [&](std::size_t at) {
        return at >= text.size() || bounds.find(text[at]) != std::string_view::npos;
    };
    if (text[place] != '"' || (place > 0 && !is_bound(place - 1))) {
        return place;
    }
    const std::size_t end = text.find('"', place + 1);
    return end != std::string_view::npos && is_bound(end + 1) ? end : place;
}

/// The first of some characters that is not within quotes, or else the text's size.
std::size_t find_unquoted(std::string_view text, std::string_view wanted, std::size_t from = 0) {
    for (std::size_t place = from; place < text.size(); place = closing_quote(text, place) + 1) {
        if (wanted.find(text[place]) != std::string_view::npos) {
            return place;
        }
    }
    return text.size();
}

/// A blank as the separator stands for any run of blanks and tabs.
Fields split(std::string_view line, char separator) {
    const std::string marks = separator == ' ' ? " \t" : std::string(1, separator);
    Fields fields;
    for (std::size_t start = 0; start <= line.size();) {
        const std::size_t end = find_unquoted(line, marks, start);
        std::string field(line.substr(start, end - start));
        if (!field.empty() || separator != ' ') {
            std::erase(field, '"');
            fields.emplace_back(trimmed(field));
        }
        start = end + 1;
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
    if (separator != ' ' && std::ranges::count(field, ' ') == 2 && field.find(':') == std::string::npos) {
        std::string joined = field; // as catalogues write "12 30 49.4"
        std::ranges::replace(joined, ' ', ':');
        if (const auto value = parse_sexagesimal(joined)) {
            return value;
        }
    }
    return parse_sexagesimal(field);
}

bool is_numeric(const std::string& field, char separator) {
    return number_in(field, separator) || sexagesimal_in(field, separator);
}

std::ptrdiff_t count_numbers(const Fields& fields, char separator) {
    return std::ranges::count_if(fields, [&](const std::string& field) { return is_numeric(field, separator); });
}

/// A # inside a name, or that of a spreadsheet's #REF!, starts no comment.
std::string_view without_comment(std::string_view line) {
    for (std::size_t mark = find_unquoted(line, "#"); mark < line.size(); mark = find_unquoted(line, "#", mark + 1)) {
        const std::string_view word = line.substr(mark, line.find_first_of(" \t,;", mark) - mark);
        const std::string_view before = line.substr(0, mark);
        std::string_view field = before.substr(before.find_last_of(" \t,;\"") + 1);
        const bool is_in_name = !field.empty() && !take_number(field) && word.size() > 1;
        if (!is_in_name && !word.ends_with('!') && word != "#N/A" && word != "#NAME?") {
            return line.substr(0, mark);
        }
    }
    return line;
}

struct Line {
    std::string_view text;
    int number;
};

/// A quoted field may run over several lines of the file.
std::vector<Line> lines_of(std::string_view text) {
    std::vector<Line> lines;
    for (int number = 1; !text.empty();) {
        const std::size_t end = std::min(text.find_first_of("\r\n", find_unquoted(text, "#\r\n")), text.size());
        lines.push_back({text.substr(0, end), number});
        number += 1 + static_cast<int>(std::ranges::count(lines.back().text, '\n'));
        text.remove_prefix(std::min(end + (text.substr(end).starts_with("\r\n") ? 2 : 1), text.size()));
    }
    return lines;
}

/// The one that gives the most numbers, with "12 30 49" as three. Of equals, the one that can tell an empty field.
char find_separator(const std::vector<Line>& lines) {
    const auto numbers_with = [&](char separator) {
        std::ptrdiff_t count = 0;
        for (const Line& line : lines) {
            const Fields fields = split(without_comment(line.text), separator);
            for (const std::string& field : fields) {
                count += fields.size() > 1 && is_numeric(field, separator) ? 1 + std::ranges::count(field, ' ') : 0;
            }
        }
        return count;
    };
    return std::ranges::max({';', ',', '\t', ' '}, {}, numbers_with);
}

class TableReader {
public:
    TableReader(const std::vector<TableForm>& forms, char separator) : forms_(forms), separator_(separator) {}

    void read_line(Line line) {
        const Fields fields = split(without_comment(line.text), separator_);
        const bool is_blank = std::ranges::all_of(fields, is_filler);
        if (table_.rows.empty() && !looks_like_data(fields) && read_heading(line, is_blank)) {
            return;
        }
        if (!is_blank) {
            read_row(fields, line.number);
        }
    }

    NumberTable finish() {
        if (table_.rows.empty()) {
            throw Error(fmt::format("it has no lines of numbers; each should give {}", required_names()));
        }
        if (may_be_numbered_) {
            throw Error(fmt::format("every line starts with a whole number, which may be a name or part of an angle; "
                                    "add a header line that names every column, with {}",
                                    required_names()));
        }
        for (std::size_t index = 0; index < columns().size(); ++index) {
            if (!header_.guesses[index].empty()) {
                table_.notes.push_back(fmt::format("the column '{}' is read as {}, in {}", header_.guesses[index],
                                                   columns()[index].names.front(), columns()[index].usual_unit));
            }
        }
        table_.form = header_.form;
        table_.titles = header_.titles;
        table_.unused_titles = header_.unused;
        return std::move(table_);
    }

private:
    [[nodiscard]] const TableForm& columns() const { return forms_[header_.form]; }

    /// Broken data must not pass for a title, and be dropped.
    [[nodiscard]] bool looks_like_data(const Fields& fields) const {
        const auto starts_as_number = [](std::string_view field) { return take_number(field).has_value(); };
        const std::ptrdiff_t numbers = count_numbers(fields, separator_);
        return numbers > (table_.has_header ? 0 : 1) ||
               (numbers == 1 && std::ranges::count_if(fields, starts_as_number) > 2);
    }

    [[nodiscard]] std::string required_names() const {
        std::vector<std::string> names;
        for (const TableColumn& column : columns()) {
            if (column.need == TableColumn::Need::required) {
                names.push_back(column.names.front());
            }
        }
        return fmt::to_string(fmt::join(names, ", "));
    }

    /// Takes a line above the data. False for one that lies below the header, and so can only be a broken row.
    bool read_heading(Line line, bool is_comment) {
        Fields words =
            split(line.text.substr(std::min(line.text.find_first_not_of("# "), line.text.size())), separator_);
        if (is_comment && !words.empty() && words.front().ends_with(':')) { // as in "# columns: ra dec flux"
            words.erase(words.begin());
        }
        const auto meaningful = words.size() - std::ranges::count_if(words, is_filler);
        const std::size_t units = count_units(words, forms_);
        auto header = is_comment && has_plain_header_ ? std::nullopt : TableHeader::from_titles(words, forms_);
        if (header) {
            header_ = std::move(*header);
            has_plain_header_ = !is_comment;
            table_.has_header = true;
        } else if (units > 0 &&
                   (units == meaningful || (table_.has_header && (!is_comment || 2 * units > meaningful)))) {
            units_ = words;
        } else if (table_.has_header && !is_comment) {
            return false;
        } else if (meaningful > 0) {
            last_title_ = joined_titles(words);
        }
        return true;
    }

    /// A title line with a word for each field is likely a header, and its columns may be others than the usual ones.
    void check_last_title(const Fields& first_row) {
        if (last_title_.size() != first_row.size()) {
            return;
        }
        const std::string title = fmt::to_string(fmt::join(last_title_, " "));
        if (std::ranges::any_of(last_title_, [&](const std::string& word) { return names_a_column(word, forms_); })) {
            throw Error(fmt::format("the header '{}' above it does not name all of {}", title, required_names()));
        }
        table_.notes.push_back(fmt::format("'{}' names no known column, so they are read in the usual order: {}", title,
                                           required_names()));
    }

    void begin_rows(const Fields& fields) {
        if (!table_.has_header) {
            check_last_title(fields);
            header_ =
                TableHeader::in_order(columns(), !is_numeric(fields.front(), separator_) && fields.size() > 1 ? 1 : 0);
        }
        if (!units_.empty()) {
            header_.take_units(units_, columns());
        }
    }

    [[nodiscard]] double value_of(const std::string& field, std::size_t index) const {
        const TableColumn& column = columns()[index];
        if (const auto value = sexagesimal_in(field, separator_); value && column.sexagesimal_unit != 0) {
            const bool is_in_degrees = field.find('d') != std::string::npos || field.find("°") != std::string::npos;
            return *value * (is_in_degrees ? degree : column.sexagesimal_unit);
        }
        const auto value = number_in(field, separator_);
        if (!value && !field.empty()) {
            throw Error(fmt::format("{} is '{}', which is not a number", column.names.front(), field));
        }
        if (!value && column.need == TableColumn::Need::required) {
            throw Error(fmt::format("{} is missing", column.names.front()));
        }
        return value.value_or(0) * header_.scales[index];
    }

    void read_row(const Fields& fields, int line) {
        if (table_.rows.empty()) {
            begin_rows(fields);
        }
        if (const std::string name = lower_case(fields.front()); name == "total" || name == "sum") {
            throw Error("this is a row of totals; remove it");
        }
        TableRow row{line, {}};
        for (std::size_t index = 0; index < columns().size(); ++index) {
            const std::size_t place = header_.places[index];
            row.values.push_back(value_of(place < fields.size() ? fields[place] : "", index));
        }
        table_.rows.push_back(std::move(row));
        check_spare_fields(fields);
    }

    /// A field too many may be a name, or a part of one, that has pushed the numbers out of their places.
    void check_spare_fields(const Fields& fields) {
        const auto numbers = static_cast<std::size_t>(count_numbers(fields, separator_));
        const std::size_t first = std::ranges::min(header_.places);
        const bool is_wider =
            fields.size() > header_.width &&
            !std::all_of(fields.begin() + static_cast<std::ptrdiff_t>(header_.width), fields.end(), is_filler);
        if (table_.has_header && is_wider && first > 0) {
            throw Error("it has more fields than the header; put a name with blanks in quotes, and title every column");
        }
        const std::size_t required = std::ranges::count(columns(), TableColumn::Need::required, &TableColumn::need);
        may_be_numbered_ = may_be_numbered_ && fields[first].find_first_not_of("0123456789") == std::string::npos &&
                           numbers > (table_.has_header ? header_.width : required);
        table_.has_spare_numbers = table_.has_spare_numbers || (is_wider && first + numbers > header_.width);
    }

    const std::vector<TableForm>& forms_;
    char separator_;
    TableHeader header_;
    Fields units_;
    Fields last_title_;
    bool has_plain_header_ = false; ///< which no comment overrules
    bool may_be_numbered_ = true;   ///< lines start with a whole number, and have one to spare
    NumberTable table_;
};

} // namespace

NumberTable read_number_table(const std::filesystem::path& path, const std::vector<TableForm>& forms) {
    const std::string text = read_text_file(path);
    const std::vector<Line> lines = lines_of(text);
    TableReader reader(forms, find_separator(lines));
    std::string where;
    try {
        for (const Line& line : lines) {
            where = fmt::format(", line {}", line.number);
            reader.read_line(line);
        }
        where.clear();
        return reader.finish();
    } catch (const Error& error) {
        throw Error(fmt::format("{}{}: {}", path.string(), where, error.what()));
    }
}

} // namespace phasor
