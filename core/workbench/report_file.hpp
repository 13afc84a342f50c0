#pragma once

#include "core/workbench/result.hpp"

namespace phasor {

/// The result without its arrays, as JSON, in SI.
void write_report(const std::filesystem::path& path, const Recipe& recipe, const Result& result);

} // namespace phasor
