#pragma once

#include "core/workbench/engine.hpp"

namespace phasor {

/// One way of imaging the same data.
struct MethodCase {
    std::string label;
    Recipe recipe;
};

/// The FFT, uv-faceting, w-projection, w-facets at three counts and w-stacking, on a radio recipe's data and image.
/// They are cleaned unless the recipe says otherwise.
std::vector<MethodCase> method_cases(const Recipe& recipe);

/// Runs the cases, and times their dirty images on each back end that there is. `grown` gets the table after each row.
/// A case that fails has its reason there.
void compare_methods(const Recipe& recipe, Progress& progress, const std::function<void(const Table&)>& grown);

} // namespace phasor
