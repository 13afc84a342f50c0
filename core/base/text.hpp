#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace phasor {

std::string_view trimmed(std::string_view text);

/// ASCII only, so that no locale changes it.
std::string lower_case(std::string_view text);
std::string upper_case(std::string_view text);

/// The items of "4,8", "4 x 8", "(4, 8)" and the like.
std::vector<std::string_view> list_items(std::string_view text);

/// Removes a finite number from the front of `text`, if one is there.
std::optional<double> take_number(std::string_view& text);

/// The finite number that is the whole of `text`.
std::optional<double> parse_number(std::string_view text);

/// "-26:42:11.9", "-26d42m11.9s", "−26°42′11″" or "12h30m49s", in its largest unit.
std::optional<double> parse_sexagesimal(std::string_view text);

} // namespace phasor
