#pragma once

#include "core/base/result.hpp"

namespace phasor::cli {

/// The result in a few lines, for a terminal.
std::string summary(const Result& result);

} // namespace phasor::cli
