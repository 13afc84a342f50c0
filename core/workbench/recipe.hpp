#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace phasor {

/// The input that asks the engine's simulator for data.
inline constexpr std::string_view simulated_input = "simulation";

/// The input that stands for the results of a recipe's sources.
inline constexpr std::string_view linked_input = "link";

/// Everything that decides a result.
struct Recipe {
    std::string engine;
    std::string title;
    std::string input;                                          ///< a path, `simulated_input` or `linked_input`
    std::map<std::string, std::string, std::less<>> parameters; ///< as typed; the others have their defaults
    std::vector<Recipe> sources;                                ///< run first, to feed a linked input
    std::string layer;                                          ///< what a source passes on

    bool operator==(const Recipe&) const = default;
};

} // namespace phasor
