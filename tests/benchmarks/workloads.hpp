#pragma once

#include "core/workbench/recipe.hpp"

#include <filesystem>

namespace phasor::test {

struct Workload {
    std::string name;
    std::string preset;
    std::string real_layout; ///< used in place of the generated one, where it is at hand
    std::map<std::string, std::string> changes;
};

std::vector<Workload> workloads();

/// It may not exist.
std::filesystem::path real_layout(const Workload& workload);

Recipe recipe_of(const Workload& workload, const std::string& backend);

} // namespace phasor::test
