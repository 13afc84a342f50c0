#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>

namespace phasor {

/// The input that asks the engine's simulator for data.
inline constexpr std::string_view simulated_input = "simulation";

/// Everything that decides a result.
struct Recipe {
    std::string engine;
    std::string title;
    std::string input;                                          ///< a path, or `simulated_input`
    std::map<std::string, std::string, std::less<>> parameters; ///< as typed; the others have their defaults

    bool operator==(const Recipe&) const = default;
};

} // namespace phasor
