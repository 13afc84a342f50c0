#pragma once

#include "app/runs/sweep.hpp"

#include <filesystem>

namespace phasor::cli {

/// What was typed, before it is checked.
struct Arguments {
    std::vector<std::string> inputs;
    std::map<std::string, std::string> parameters;
    std::vector<std::string> outputs;
    std::string report;
    int repeat = 1;
    std::optional<int> figure_side;
    std::vector<std::string> varied;
    bool compares_methods = false;
};

struct Output {
    std::string layer; ///< empty for the one that suits the format
    std::filesystem::path path;
};

/// A run, as the command line asks for it.
struct Command {
    std::string input; ///< as typed
    Recipe recipe;
    std::vector<Output> outputs;
    std::filesystem::path report; ///< empty for none
    int repeat = 1;
    std::optional<int> figure_side;
    std::vector<SweepAxis> sweep; ///< empty for a single run
    bool compares_methods = false;
    std::exception_ptr fault; ///< of a recipe in a list, which must not stop the others
};

/// One for each input. Checks all that can be checked before the runs. `engine_name` is empty if the inputs are
/// recipes.
std::vector<Command> checked_commands(const Arguments& arguments, std::string_view engine_name);

} // namespace phasor::cli
