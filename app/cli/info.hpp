#pragma once

#include <string>

namespace phasor::cli {

/// What was built in, and what of this machine it can use. It starts CUDA.
std::string installation_info();

} // namespace phasor::cli
