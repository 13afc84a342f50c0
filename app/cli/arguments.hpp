#pragma once

#include "app/cli/command.hpp"

namespace phasor::cli {

/// Empty if the arguments asked only for text, now printed.
std::vector<Command> parse_arguments(int count, const char* const* arguments);

} // namespace phasor::cli
