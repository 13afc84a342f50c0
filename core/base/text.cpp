#include "core/base/text.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

namespace phasor {

std::string_view trimmed(std::string_view text) {
    constexpr std::string_view blanks = " \t\r\n";
    const auto first = text.find_first_not_of(blanks);
    if (first == std::string_view::npos) {
        return {};
    }
    return text.substr(first, text.find_last_not_of(blanks) - first + 1);
}

std::string lower_case(std::string_view text) {
    std::string lowered(text);
    std::ranges::transform(lowered, lowered.begin(),
                           [](char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c; });
    return lowered;
}

std::string upper_case(std::string_view text) {
    std::string raised(text);
    std::ranges::transform(raised, raised.begin(),
                           [](char c) { return c >= 'a' && c <= 'z' ? static_cast<char>(c - 'a' + 'A') : c; });
    return raised;
}

std::vector<std::string_view> list_items(std::string_view text) {
    constexpr std::string_view separators = ",;xX× \t()[]";
    std::vector<std::string_view> items;
    for (auto start = text.find_first_not_of(separators); start != std::string_view::npos;) {
        const auto end = text.find_first_of(separators, start);
        items.push_back(text.substr(start, end - start));
        start = text.find_first_not_of(separators, end);
    }
    return items;
}

std::optional<double> take_number(std::string_view& text) {
    constexpr std::string_view typeset_minus = "−";
    std::string_view digits = text;
    const bool negative = digits.starts_with(typeset_minus);
    if (negative || digits.starts_with('+')) {
        digits.remove_prefix(negative ? typeset_minus.size() : 1);
    }
    double value = 0;
    const auto [end, status] = std::from_chars(digits.begin(), digits.end(), value);
    if (status != std::errc{} || !std::isfinite(value) || (digits.size() < text.size() && std::signbit(value))) {
        return std::nullopt;
    }
    text = {end, text.end()};
    return negative ? -value : value;
}

std::optional<double> parse_number(std::string_view text) {
    text = trimmed(text);
    const auto value = take_number(text);
    return text.empty() ? value : std::nullopt;
}

std::optional<double> parse_sexagesimal(std::string_view text) {
    constexpr std::array<std::array<std::string_view, 4>, 3> marks{
        {{":", "h", "d", "°"}, {":", "m", "′", "'"}, {"s", "″", "\"", ""}}};
    std::array<double, 3> parts{};
    for (std::size_t part = 0; part < parts.size(); ++part) {
        const auto number = take_number(text = trimmed(text));
        const auto* mark =
            std::ranges::find_if(marks[part], [&](std::string_view one) { return text.starts_with(one); });
        if (!number || mark == marks[part].end()) {
            return std::nullopt;
        }
        parts[part] = *number;
        text.remove_prefix(mark->size());
    }
    const auto [whole, minutes, seconds] = parts;
    const bool valid = trimmed(text).empty() && minutes >= 0 && minutes < 60 && seconds >= 0 && seconds <= 60;
    return valid ? std::optional(whole + std::copysign(minutes / 60 + seconds / 3600, whole)) : std::nullopt;
}

} // namespace phasor
