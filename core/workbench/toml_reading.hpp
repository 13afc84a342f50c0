#pragma once
// What the readers of recipes and lessons share. Errors name `origin` and the line.

#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "core/workbench/recipe.hpp"

#include <fmt/format.h>
#include <toml++/toml.h>

#include <algorithm>

namespace phasor {

[[noreturn]] inline void refuse(std::string_view origin, const toml::source_region& where, std::string_view why) {
    throw UsageError(fmt::format("{}, line {}: {}", origin, where.begin.line, why));
}

inline std::string as_typed(std::string_view origin, const toml::key& key, const toml::node& node) {
    if (const auto* text = node.as_string()) {
        return text->get();
    }
    if (const auto* list = node.as_array()) {
        std::vector<std::string> items;
        for (const toml::node& item : *list) {
            items.push_back(as_typed(origin, key, item));
        }
        return fmt::to_string(fmt::join(items, ","));
    }
    if (!node.is_number()) {
        refuse(origin, node.source(), fmt::format("{} must be a number, or text in quotes", key.str()));
    }
    return fmt::to_string(node.value_or(0.0));
}

inline void read_parameters(std::string_view origin, const toml::table& table, Recipe& recipe) {
    for (const auto& [key, node] : table) {
        std::string name = lower_case(key.str());
        std::ranges::replace(name, '_', '-');
        if (!recipe.parameters.emplace(name, as_typed(origin, key, node)).second) {
            refuse(origin, key.source(), fmt::format("{} is given twice", name));
        }
    }
}

inline toml::table parse_toml(std::string_view text, std::string_view origin) {
    try {
        return toml::parse(text);
    } catch (const toml::parse_error& error) {
        refuse(origin, error.source(), fmt::format("{} (text and values with units need quotes)", error.description()));
    }
}

} // namespace phasor
