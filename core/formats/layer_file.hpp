#pragma once

#include "core/base/result.hpp"

namespace phasor {

// Both are atomic, keep the layer's precision, and store row 0 first.

/// With its world coordinates and header.
void write_fits(const std::filesystem::path& path, const Layer& layer);
void write_npy(const std::filesystem::path& path, const Layer& layer);

} // namespace phasor
