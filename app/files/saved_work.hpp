#pragma once

#include "core/workbench/recipe.hpp"

#include <filesystem>
#include <vector>

namespace phasor {

/// The recipe's input and parameters that name files, to be read or changed in place.
std::vector<std::string*> paths_in(Recipe& recipe);

/// With its paths relative to `path`. It never replaces a file that the recipe reads.
void save_recipe(const std::filesystem::path& path, Recipe recipe);

/// For a POSIX shell, with absolute paths, and without what does not apply.
std::string command_line(Recipe recipe);

} // namespace phasor
