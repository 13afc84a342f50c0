#include "core/formats/recipe_file.hpp"

#include "core/formats/toml_reading.hpp"

#include <sstream>

namespace phasor {
namespace {

constexpr int current_format = 1;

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
    const toml::table document = parse_toml(text, origin);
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
