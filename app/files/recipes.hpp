#pragma once

#include "core/workbench/recipe.hpp"

#include <filesystem>
#include <vector>

namespace phasor {

/// The preset that the window opens on.
inline constexpr std::string_view first_preset = "preset:demo";

struct Preset {
    std::string input; ///< "preset:NAME"
    Recipe recipe;
};

const std::vector<Preset>& presets();

bool is_recipe_file(const std::filesystem::path& path);

/// Its paths count from its own folder. Its parameters may be wrong.
Recipe read_unchecked_recipe(const std::filesystem::path& path);

/// The recipe for what a user names: a preset, a recipe file, or data for `engine`. Throws Error.
Recipe open_recipe(const std::string& input, std::string_view engine);

} // namespace phasor
