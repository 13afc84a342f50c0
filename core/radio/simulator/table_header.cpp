#include "core/radio/simulator/table_header.hpp"

#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "core/radio/io/flux_unit.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

namespace phasor {
namespace {

constexpr std::size_t absent = TableHeader::absent;

std::string without_brackets(std::string text) {
    std::erase_if(text, [](char c) { return std::string_view(" ()[]").find(c) != std::string_view::npos; });
    return text;
}

/// In SI; empty if the column cannot be in it.
std::optional<double> size_of(const std::string& unit, const TableColumn& column) {
    if (unit.empty()) {
        return std::nullopt;
    }
    if (column.dimension == Dimension::flux) {
        return radio::janskys_in(unit);
    }
    const std::set<std::string> notations{"h:m:s", "d:m:s", "hms", "dms", "j2000", "icrs"};
    if (column.sexagesimal_unit != 0 && notations.contains(lower_case(unit))) {
        return column.usual_scale();
    }
    const std::map<std::string, std::string> spellings{{"degree", "deg"}, {"radian", "rad"}, {"radians", "rad"},
                                                       {"hour", "h"},     {"hours", "h"},    {"hr", "h"},
                                                       {"metre", "m"},    {"meter", "m"}};
    const auto spelling = spellings.find(lower_case(unit));
    try {
        return parse_quantity("1 " + (spelling == spellings.end() ? unit : spelling->second), column.dimension);
    } catch (const UsageError&) {
        return std::nullopt;
    }
}

double required_size_of(const std::string& unit, const TableColumn& column) {
    const auto size = size_of(unit, column);
    if (!size) {
        throw Error(
            fmt::format("{} has the unknown unit '{}'; write it in {}", column.names.front(), unit, column.usual_unit));
    }
    return *size;
}

/// "Flux_int (mJy)" has the name "flux", the rest "_int (mJy)" and the last word "mJy".
struct Title {
    explicit Title(const std::string& text) {
        const std::size_t end = std::min(text.find_first_of(" _([/"), text.size());
        const std::size_t bracket = text.find_first_of("([");
        name = lower_case(text.substr(0, end));
        rest = text.substr(end);
        is_bracketed = bracket != std::string::npos;
        if (!rest.empty()) {
            last_word = without_brackets(text.substr(is_bracketed ? bracket : text.find_last_of(" _/") + 1));
        }
    }

    /// Its place among the column's names. Long names may run on, as in "MajorAxis".
    [[nodiscard]] std::size_t rank_for(const TableColumn& column) const {
        const auto found = std::ranges::find_if(column.names, [&](const std::string& known) {
            return name == known || name + rest == known || (known.size() > 4 && name.starts_with(known));
        });
        return found == column.names.end() || is_uncertainty() ? absent : found - column.names.begin();
    }

    /// Whether it has words beyond a name and a unit, which may make it another quantity.
    [[nodiscard]] bool is_qualified(const TableColumn& column) const {
        const bool is_one_word = without_brackets(rest).size() <= last_word.size() + 1;
        return !rest.empty() && !(is_one_word && (is_bracketed || size_of(last_word, column)));
    }

    /// Empty if it states no unit.
    [[nodiscard]] std::optional<double> scale_for(const TableColumn& column) const {
        const std::set<std::string> other_units{"ft", "feet", "in", "yd", "mi", "miles", "lambda", "ns", "k", "pix"};
        if (column.dimension == Dimension::none) {
            return column.usual_scale();
        }
        if ((is_bracketed && !last_word.empty()) || other_units.contains(lower_case(last_word))) {
            return required_size_of(last_word, column);
        }
        // A flux's unit may stand before its beam or its frequency, as in "flux_mJy_1400".
        for (std::size_t start = 1; column.dimension == Dimension::flux && start < rest.size();) {
            const std::size_t end = std::min(rest.find_first_of(" _/", start), rest.size());
            if (const auto size = size_of(rest.substr(start, end - start), column)) {
                return size;
            }
            start = end + 1;
        }
        return size_of(last_word, column);
    }

    [[nodiscard]] bool is_uncertainty() const {
        return std::ranges::any_of(
            std::initializer_list<const char*>{"err", "sigma", "unc", "rms"},
            [&](const char* word) { return (name + lower_case(rest)).find(word) != std::string::npos; });
    }

    std::string name;
    std::string rest;
    std::string last_word;
    bool is_bracketed;
};

/// The places of the titles that name a column equally well. A plain title goes before a qualified one.
std::vector<std::size_t> best_titles(const std::vector<Title>& titles, const TableColumn& column) {
    std::map<std::pair<bool, std::size_t>, std::vector<std::size_t>> ranked;
    for (std::size_t place = 0; place < titles.size(); ++place) {
        if (const std::size_t rank = titles[place].rank_for(column); rank != absent) {
            ranked[{titles[place].is_qualified(column), rank}].push_back(place);
        }
    }
    return ranked.empty() ? std::vector<std::size_t>() : ranked.begin()->second;
}

void refuse_split_angle(const std::vector<Title>& titles, const TableColumn& column) {
    const auto is_minutes = [&](const Title& title) {
        const std::string word = lower_case(title.last_word);
        return title.rank_for(column) != absent && (word == "m" || word == "min");
    };
    if (column.sexagesimal_unit != 0 && std::ranges::any_of(titles, is_minutes)) {
        throw Error(fmt::format("{} is spread over several columns; join them, as in 12:30:49", column.names.front()));
    }
}

TableHeader header_of(const Fields& texts, const std::vector<Title>& titles, const TableForm& columns) {
    TableHeader header = TableHeader::in_order(columns, 0);
    header.width = titles.size();
    for (std::size_t index = 0; index < columns.size(); ++index) {
        const TableColumn& column = columns[index];
        refuse_split_angle(titles, column);
        const std::vector<std::size_t> places = best_titles(titles, column);
        header.places[index] = places.empty() ? absent : places.front();
        if (places.empty()) {
            continue;
        }
        const Title& title = titles[places.front()];
        header.titles[index] = texts[places.front()];
        if (places.size() > 1 && title.is_qualified(column)) {
            throw Error(fmt::format("both '{0}' and '{1}' may be {2}; call the right one {2}", texts[places[0]],
                                    texts[places[1]], column.names.front()));
        }
        if (const auto scale = title.scale_for(column)) {
            header.scales[index] = *scale;
        } else if (title.is_qualified(column)) {
            header.guesses[index] = texts[places.front()];
        }
    }
    for (std::size_t place = 0; place < texts.size(); ++place) {
        if (std::ranges::count(header.places, place) == 0 && !texts[place].empty()) {
            header.unused.push_back(texts[place]);
        }
    }
    return header;
}

} // namespace

std::optional<TableHeader> TableHeader::from_titles(const Fields& fields, const std::vector<TableForm>& forms) {
    const Fields texts = joined_titles(fields);
    const std::vector<Title> titles(texts.begin(), texts.end());
    for (std::size_t form = 0; form < forms.size(); ++form) {
        if (std::ranges::none_of(forms[form], [&](const TableColumn& column) {
                return column.need == TableColumn::Need::required && best_titles(titles, column).empty();
            })) {
            TableHeader header = header_of(texts, titles, forms[form]);
            header.form = form;
            return header;
        }
    }
    return std::nullopt;
}

TableHeader TableHeader::in_order(const TableForm& columns, std::size_t first) {
    TableHeader header{.titles = Fields(columns.size()), .guesses = Fields(columns.size()), .width = first};
    for (const TableColumn& column : columns) {
        header.places.push_back(column.need == TableColumn::Need::only_by_title ? absent : header.width++);
        header.scales.push_back(column.usual_scale());
    }
    return header;
}

void TableHeader::take_units(const Fields& units, const TableForm& columns) {
    std::map<std::size_t, std::size_t> measured; // columns that have a unit, by their places
    for (std::size_t index = 0; index < columns.size(); ++index) {
        if (places[index] != absent && columns[index].dimension != Dimension::none) {
            measured[places[index]] = index;
        }
    }
    // Between blanks, the columns without a unit leave no field.
    const bool is_packed = units.size() < width && std::ranges::none_of(units, is_filler);
    if (is_packed && units.size() > measured.size()) {
        throw Error("the row of units is shorter than the header; put a - under each title that has no unit");
    }
    for (std::size_t order = 0; const auto& [place, index] : measured) {
        const std::size_t field = is_packed ? order++ : place;
        if (field < units.size() && !is_filler(units[field])) {
            scales[index] = required_size_of(without_brackets(units[field]), columns[index]);
            guesses[index].clear();
        }
    }
}

Fields joined_titles(const Fields& fields) {
    Fields titles;
    for (const std::string& field : fields) {
        if (!titles.empty() && (field.starts_with('(') || field.starts_with('['))) {
            titles.back() += field;
        } else {
            titles.push_back(field);
        }
    }
    return titles;
}

bool names_a_column(const std::string& title, const std::vector<TableForm>& forms) {
    return std::ranges::any_of(forms, [parts = Title(title)](const TableForm& columns) {
        return std::ranges::any_of(columns,
                                   [&](const TableColumn& column) { return parts.rank_for(column) != absent; });
    });
}

std::size_t count_units(const Fields& fields, const std::vector<TableForm>& forms) {
    return std::ranges::count_if(fields, [&](const std::string& field) {
        return std::ranges::any_of(forms, [unit = without_brackets(field)](const TableForm& columns) {
            return std::ranges::any_of(columns,
                                       [&](const TableColumn& column) { return size_of(unit, column).has_value(); });
        });
    });
}

bool is_filler(const std::string& field) {
    return field.find_first_not_of("-=_+|~ ") == std::string::npos;
}

} // namespace phasor
