#pragma once

#include "core/workbench/engine.hpp"

namespace phasor {

/// With its engine's parameters. Throws UsageError.
Settings settings_of(const Recipe& recipe);

/// Whether they are the same work, whatever their parameters.
bool has_same_input(const Recipe& a, const Recipe& b);

/// A recipe and all that feed it, each after its own sources. They can be changed in place.
std::vector<Recipe*> steps_of(Recipe& recipe);

/// Throws a UsageError for a wrong parameter or link in any step.
void require_valid(const Recipe& recipe);

/// By all its steps.
std::vector<std::filesystem::path> files_read(Recipe recipe);

/// The recipe that an outlet makes of its sources.
Recipe sent_through(const Outlet& outlet, std::vector<Recipe> sources);

/// Makes the change from `before` to `after` wherever `follower` has one of the same steps.
void follow_change(Recipe& follower, Recipe before, Recipe after);

} // namespace phasor
