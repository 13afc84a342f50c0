#pragma once

#include <string>

namespace phasor::cli {

/// Every engine's parameters, as the Markdown of docs/parameters.md.
std::string parameter_reference();

} // namespace phasor::cli
