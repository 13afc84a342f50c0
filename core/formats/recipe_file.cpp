#include "core/formats/recipe_file.hpp"

#include "core/base/error.hpp"
#include "core/base/text.hpp"

#include <fmt/format.h>
#include <toml++/toml.h>

#include <algorithm>
#include <sstream>

namespace phasor {
namespace {

constexpr int current_format = 1;

[[noreturn]] void refuse(std::string_view origin, const toml::source_region& where, std::string_view why) {
    throw UsageError(fmt::format("{}, line {}: {}", origin, where.begin.line, why));
}

std::string as_typed(std::string_view origin, const toml::key& key, const toml::node& node) {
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

void read_parameters(std::string_view origin, const toml::table& table, Recipe& recipe) {
    for (const auto& [key, node] : table) {
        std::string name = lower_case(key.str());
        std::ranges::replace(name, '_', '-');
        if (!recipe.parameters.emplace(name, as_typed(origin, key, node)).second) {
            refuse(origin, key.source(), fmt::format("{} is given twice", name));
        }
    }
}

} // namespace

std::string recipe_text(const Recipe& recipe) {
    toml::table parameters;
    for (const auto& [name, text] : recipe.parameters) {
        parameters.insert(name, text);
    }
    std::ostringstream text;
    text << toml::table{{"format", current_format},
                        {"engine", recipe.engine},
                        {"title", recipe.title},
                        {"input", recipe.input},
                        {"parameters", std::move(parameters)}}
         << '\n';
    return text.str();
}

Recipe parse_recipe(std::string_view text, std::string_view origin) {
    toml::table document;
    try {
        document = toml::parse(text);
    } catch (const toml::parse_error& error) {
        refuse(origin, error.source(), fmt::format("{} (text and values with units need quotes)", error.description()));
    }
    if (const toml::node* format = document.get("format"); format != nullptr && format->value_or(0) != current_format) {
        refuse(origin, format->source(),
               fmt::format("this Phasor reads recipes with format = {} only, written without quotes", current_format));
    }
    Recipe recipe;
    for (const auto& [key, node] : document) {
        const std::string name = lower_case(key.str());
        if (name == "engine") {
            recipe.engine = lower_case(as_typed(origin, key, node));
        } else if (name == "title") {
            recipe.title = as_typed(origin, key, node);
        } else if (name == "input") {
            recipe.input = as_typed(origin, key, node);
        } else if (name == "parameters" && node.is_table()) {
            read_parameters(origin, *node.as_table(), recipe);
        } else if (name != "format") {
            refuse(
                origin, key.source(),
                fmt::format("unknown key '{}'; a recipe has format, engine, title, input and [parameters]", key.str()));
        }
    }
    if (recipe.engine.empty() || recipe.input.empty()) {
        throw UsageError(fmt::format("{}: a recipe needs an engine and an input", origin));
    }
    return recipe;
}

} // namespace phasor
