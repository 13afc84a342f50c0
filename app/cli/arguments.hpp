#pragma once

#include "app/sweep.hpp"

#include <filesystem>
#include <optional>
#include <vector>

namespace phasor::cli {

struct Output {
    std::string layer; ///< empty for the one that suits the format
    std::filesystem::path path;
};

/// A run, as the command line asks for it.
struct Command {
    Recipe recipe;
    std::vector<Output> outputs;
    std::filesystem::path report; ///< empty for none
    int repeat = 1;
    std::optional<int> figure_side;
    std::vector<SweepAxis> sweep; ///< empty for a single run
    bool compares_methods = false;
};

/// Checks all that can be checked before the run. Empty if the arguments asked only for text, now printed.
std::optional<Command> parse_arguments(int count, const char* const* arguments);

} // namespace phasor::cli
