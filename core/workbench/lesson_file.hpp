#pragma once

#include "core/workbench/recipe.hpp"

#include <vector>

namespace phasor {

struct Lesson {
    struct Step {
        std::string text;
        Recipe changes; ///< only its parameters; they hold for the later steps too
        std::vector<std::string> controls;
        std::string layer; ///< empty to stay on the one shown
    };

    std::string title;
    std::string recipe; ///< a preset, or a recipe's path as written
    std::vector<Step> steps;
};

/// Errors name `origin` and the line.
Lesson parse_lesson(std::string_view text, std::string_view origin);

} // namespace phasor
