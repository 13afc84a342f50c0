#include "core/workbench/settings.hpp"

#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "core/device/ranks.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace phasor {

Settings::Settings(std::span<const Parameter> parameters, Recipe recipe)
    : parameters_(parameters), recipe_(std::move(recipe)) {
    for (const Parameter& parameter : parameters_) {
        values_[parameter.name] = parameter.parse(parameter.initial);
    }
    for (const auto& [name, text] : recipe_.parameters) {
        values_[name] = describe(name).parse(text);
    }
}

Settings Settings::fed_by(std::vector<Feed> feeds) const {
    Settings fed = *this;
    fed.feeds_ = std::move(feeds);
    return fed;
}

Ranks& Settings::ranks() const {
    return ranks_ != nullptr ? *ranks_ : Ranks::alone();
}

Settings Settings::shared_by(Ranks& ranks) const {
    Settings shared = *this;
    shared.ranks_ = &ranks;
    return shared;
}

const Parameter& Settings::describe(std::string_view name) const {
    const auto found = std::ranges::find(parameters_, name, &Parameter::name);
    if (found == parameters_.end()) {
        std::vector<std::string_view> names;
        for (const Parameter& parameter : parameters_) {
            names.emplace_back(parameter.name);
        }
        throw UsageError(fmt::format("there is no parameter '{}'; there are {}", name, fmt::join(names, ", ")));
    }
    return *found;
}

const Value& Settings::value(std::string_view name) const {
    return values_.at(describe(name).name);
}

double Settings::number(std::string_view name) const {
    return std::get<double>(value(name));
}

int Settings::integer(std::string_view name) const {
    return static_cast<int>(number(name));
}

std::optional<double> Settings::optional_number(std::string_view name) const {
    return std::holds_alternative<double>(value(name)) ? std::optional(number(name)) : std::nullopt;
}

std::optional<int> Settings::optional_integer(std::string_view name) const {
    return optional_number(name) ? std::optional(integer(name)) : std::nullopt;
}

std::optional<std::string> Settings::optional_text(std::string_view name) const {
    return text(name) == automatic ? std::nullopt : std::optional(text(name));
}

std::optional<Pixel> Settings::pair(std::string_view name) const {
    const auto parts = optional_number(name) ? std::vector<std::string_view>() : list_items(text(name));
    const auto whole = [&](int index) { return static_cast<int>(parse_number(parts[index]).value_or(0)); };
    return parts.size() == 2 ? std::optional(Pixel{whole(0), whole(1)}) : std::nullopt;
}

void Settings::require_set(std::initializer_list<std::string_view> names, std::string_view why) const {
    std::vector<std::string_view> missing;
    std::ranges::copy_if(names, std::back_inserter(missing), [&](std::string_view name) {
        return applies(describe(name)) && value(name) == Value(std::string(unset));
    });
    if (!missing.empty()) {
        throw UsageError(fmt::format("{}, and these are missing: {}", why, fmt::join(missing, ", ")));
    }
}

const std::string& Settings::text(std::string_view name) const {
    return std::get<std::string>(value(name));
}

std::size_t Settings::choice_index(std::string_view name) const {
    return static_cast<std::size_t>(std::ranges::find(choices(name), text(name)) - choices(name).begin());
}

bool Settings::holds(const Condition& condition) const {
    if (condition.parameter == when_simulated().parameter) {
        const Condition kind = is_simulated() ? when_simulated() : when_read_from_file();
        return std::ranges::count(condition.values, is_linked() ? "a link" : kind.values.front()) > 0;
    }
    return std::ranges::count(condition.values, text(condition.parameter)) > 0;
}

bool Settings::applies(const Parameter& parameter) const {
    return std::ranges::all_of(parameter.applies_when, [&](const Condition& condition) { return holds(condition); });
}

Values Settings::values(std::optional<std::string_view> group) const {
    Values applying;
    for (const Parameter& parameter : parameters_) {
        if (applies(parameter) && (!group || parameter.group == *group)) {
            applying[parameter.name] = value(parameter.name);
        }
    }
    return applying;
}

std::vector<const Parameter*> Settings::ignored() const {
    std::vector<const Parameter*> found;
    for (const Parameter& parameter : parameters_) {
        if (!applies(parameter) && value(parameter.name) != parameter.parse(parameter.initial)) {
            found.push_back(&parameter);
        }
    }
    return found;
}

std::vector<std::filesystem::path> Settings::files(std::span<const std::string_view> groups) const {
    std::vector<std::filesystem::path> paths;
    if (!is_simulated() && !is_linked()) {
        paths.emplace_back(input());
    }
    for (const Parameter& parameter : parameters_) {
        if (!parameter.is_number() && applies(parameter) && names_file(parameter.name) &&
            (groups.empty() || std::ranges::count(groups, parameter.group) > 0)) {
            paths.emplace_back(text(parameter.name));
        }
    }
    return paths;
}

Condition when_simulated() {
    return {"input", {std::string(simulated_input)}};
}

Condition when_read_from_file() {
    return {"input", {"a file"}};
}

Condition unless_simulated() {
    return {"input", {"a file", "a link"}};
}

} // namespace phasor
