#include "app/files/recipes.hpp"

#include "app/files/saved_work.hpp"
#include "app/runs/chain.hpp"
#include "app/runs/engines.hpp"
#include "core/base/text.hpp"
#include "core/formats/files.hpp"
#include "core/workbench/recipe_file.hpp"

#include <fmt/format.h>

#include <array>

namespace phasor {
namespace {

constexpr std::string_view preset_prefix = "preset:";

struct PresetFile {
    std::string_view name;
    std::string_view text;
};

constexpr auto preset_files = std::to_array<PresetFile>({
#include "presets.inc" // made from resources/presets by cmake/embed_presets.cmake
});

const Recipe& find_preset(std::string_view input, const std::vector<Preset>& known) {
    std::vector<std::string_view> names;
    for (const Preset& preset : known) {
        if (preset.input == lower_case(input)) {
            return preset.recipe;
        }
        names.emplace_back(preset.input);
    }
    throw UsageError(fmt::format("there is no {}; there are {}", input, fmt::join(names, ", ")));
}

/// Puts in what the presets that its steps build on have.
void expand_presets(Recipe& recipe, const std::vector<Preset>& known) {
    for (Recipe& source : recipe.sources) {
        expand_presets(source, known);
    }
    if (recipe.input.starts_with(preset_prefix)) {
        const Recipe& preset = find_preset(recipe.input, known);
        if (preset.engine != recipe.engine) {
            throw UsageError(fmt::format("{} is for the engine {}", recipe.input, preset.engine));
        }
        recipe.input = preset.input;
        recipe.parameters.insert(preset.parameters.begin(), preset.parameters.end());
        recipe.sources.insert(recipe.sources.end(), preset.sources.begin(), preset.sources.end());
    }
}

/// Its usage errors name the file.
void naming_recipe(const std::filesystem::path& path, const std::function<void()>& work) {
    try {
        work();
    } catch (const UsageError& error) {
        throw UsageError(fmt::format("{}: {}", path.string(), error.what()));
    }
}

Recipe read_recipe(const std::filesystem::path& path) {
    Recipe recipe = read_unchecked_recipe(path);
    naming_recipe(path, [&] { require_valid(recipe); });
    if (recipe.title.empty()) {
        recipe.title = path.filename().string();
    }
    return recipe;
}

} // namespace

Recipe read_unchecked_recipe(const std::filesystem::path& path) {
    Recipe recipe = parse_recipe(read_text_file(path), path.string());
    naming_recipe(path, [&] {
        expand_presets(recipe, presets());
        for (std::string* file : paths_in(recipe)) {
            *file = (path.parent_path() / *file).string();
        }
    });
    return recipe;
}

const std::vector<Preset>& presets() {
    static const std::vector<Preset> all = [] {
        std::vector<Preset> parsed;
        parsed.reserve(preset_files.size());
        for (const auto& [name, text] : preset_files) {
            Recipe recipe = parse_recipe(text, name);
            expand_presets(recipe, parsed);
            parsed.push_back({fmt::format("{}{}", preset_prefix, name), std::move(recipe)});
        }
        return parsed;
    }();
    return all;
}

bool is_recipe_file(const std::filesystem::path& path) {
    return extension_of(path) == ".toml";
}

Recipe open_recipe(const std::string& input, std::string_view engine) {
    if (input.starts_with(preset_prefix)) {
        return find_preset(input, presets());
    }
    if (is_recipe_file(input)) {
        return read_recipe(input);
    }
    // A Measurement Set may also be named by its table.dat, or with a closing slash.
    std::filesystem::path path = input;
    if (path.filename() == "table.dat" || (path.filename().empty() && path.has_relative_path())) {
        path = path.has_parent_path() ? path.parent_path() : ".";
    }
    return {.engine = std::string(engine), .title = path.filename().string(), .input = path.string()};
}

} // namespace phasor
