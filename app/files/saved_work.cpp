#include "app/files/saved_work.hpp"

#include "app/files/outputs.hpp"
#include "app/files/recipes.hpp"
#include "app/runs/chain.hpp"
#include "app/runs/engines.hpp"
#include "core/formats/files.hpp"
#include "core/workbench/recipe_file.hpp"

namespace phasor {
namespace {

namespace fs = std::filesystem;

std::string shell_word(const std::string& text) {
    if (text.find_first_not_of("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789+-.,/_") ==
        std::string::npos) {
        return text;
    }
    std::string word = "'";
    for (const char letter : text) {
        word += letter == '\'' ? std::string("'\\''") : std::string(1, letter);
    }
    return word + "'";
}

} // namespace

std::vector<std::string*> paths_in(Recipe& recipe) {
    std::vector<std::string*> paths;
    for (Recipe* step : steps_of(recipe)) {
        if (step->input != simulated_input && step->input != linked_input) {
            paths.push_back(&step->input);
        }
        for (const Parameter& parameter : find_engine(step->engine).description.parameters) {
            if (const auto given = step->parameters.find(parameter.name);
                given != step->parameters.end() && parameter.names_file(given->second)) {
                paths.push_back(&given->second);
            }
        }
    }
    return paths;
}

void save_recipe(const fs::path& path, Recipe recipe) {
    if (!is_recipe_file(path)) {
        throw UsageError("the name of saved work must end in .toml");
    }
    for (std::string* file : paths_in(recipe)) {
        require_safe_output(path, std::vector<fs::path>{*file});
        const fs::path relative = fs::proximate(fs::absolute(*file), fs::absolute(path).parent_path());
        // A bare name could be taken for a choice, such as "none".
        *file = (relative.has_parent_path() || relative.has_extension() ? relative : "." / relative).string();
    }
    write_file(path, {recipe_text(recipe)});
}

std::string command_line(Recipe recipe) {
    for (std::string* file : paths_in(recipe)) {
        *file = fs::absolute(*file).string();
    }
    if (!recipe.sources.empty()) { // only a recipe can hold a chain
        return "chain=$(mktemp --suffix=.toml) && printf %s " + shell_word(recipe_text(recipe)) +
               R"( > "$chain" && phasor-cli run "$chain")";
    }
    const EngineDescription& engine = find_engine(recipe.engine).description;
    const Settings settings(engine.parameters, recipe);
    std::string line = "phasor-cli " + engine.command + " " + shell_word(recipe.input);
    for (const Parameter& parameter : engine.parameters) {
        if (settings.applies(parameter) && settings.value(parameter.name) != parameter.parse(parameter.initial)) {
            line += " --" + parameter.name + " " + shell_word(recipe.parameters.at(parameter.name));
        }
    }
    return line;
}

} // namespace phasor
