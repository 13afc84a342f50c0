#include "core/workbench/recipe_file.hpp"

#include "core/workbench/toml_reading.hpp"

#include <sstream>

namespace phasor {
namespace {

constexpr int current_format = 1;

toml::table table_of(const Recipe& recipe) {
    toml::table parameters;
    for (const auto& [name, text] : recipe.parameters) {
        parameters.insert(name, text);
    }
    toml::table table{{"engine", recipe.engine},
                      {"title", recipe.title},
                      {"input", recipe.input},
                      {"parameters", std::move(parameters)}};
    toml::array sources;
    for (const Recipe& source : recipe.sources) {
        toml::table entry = table_of(source);
        entry.insert("layer", source.layer);
        sources.push_back(std::move(entry));
    }
    if (!sources.empty()) {
        table.insert("source", std::move(sources));
    }
    return table;
}

Recipe recipe_of(const toml::table& table, std::string_view origin, bool is_source) {
    Recipe recipe;
    for (const auto& [key, node] : table) {
        const std::string name = lower_case(key.str());
        if (name == "engine") {
            recipe.engine = lower_case(as_typed(origin, key, node));
        } else if (name == "title") {
            recipe.title = as_typed(origin, key, node);
        } else if (name == "input") {
            recipe.input = as_typed(origin, key, node);
        } else if (name == "layer" && is_source) {
            recipe.layer = lower_case(as_typed(origin, key, node));
        } else if (name == "parameters" && node.is_table()) {
            read_parameters(origin, *node.as_table(), recipe);
        } else if (name == "source" && node.is_array_of_tables()) {
            for (const toml::node& source : *node.as_array()) {
                recipe.sources.push_back(recipe_of(*source.as_table(), origin, true));
            }
        } else if (name != "format") {
            refuse(origin, key.source(),
                   fmt::format("unknown key '{}'; a recipe has format, engine, title, input, [parameters] and "
                               "[[source]], and a source has a layer too",
                               key.str()));
        }
    }
    if (recipe.input.empty() && !recipe.sources.empty()) {
        recipe.input = linked_input;
    }
    if (recipe.engine.empty() || recipe.input.empty()) {
        throw UsageError(fmt::format("{}: a {} needs an engine and an input", origin, is_source ? "source" : "recipe"));
    }
    return recipe;
}

} // namespace

std::string recipe_text(const Recipe& recipe) {
    toml::table document = table_of(recipe);
    document.insert("format", current_format);
    std::ostringstream text;
    text << document << '\n';
    return text.str();
}

Recipe parse_recipe(std::string_view text, std::string_view origin) {
    const toml::table document = parse_toml(text, origin);
    if (const toml::node* format = document.get("format"); format != nullptr && format->value_or(0) != current_format) {
        refuse(origin, format->source(),
               fmt::format("this Phasor reads recipes with format = {} only, written without quotes", current_format));
    }
    return recipe_of(document, origin, false);
}

} // namespace phasor
