#pragma once

#include "core/workbench/recipe.hpp"

#include <string_view>

namespace phasor {

/// A recipe from TOML, with its paths as written. Errors name `origin` and the line.
Recipe parse_recipe(std::string_view text, std::string_view origin);

/// What parse_recipe reads back.
std::string recipe_text(const Recipe& recipe);

} // namespace phasor
