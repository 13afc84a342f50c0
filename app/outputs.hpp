#pragma once

#include "core/base/result.hpp"

#include <cstdint>

namespace phasor {

struct Figure;

enum class OutputFormat : std::uint8_t { fits, npy, png };

/// From the extension. Throws UsageError.
OutputFormat output_format(const std::filesystem::path& path);

/// Throws unless `path` can be written, and is no part of what the run reads.
void require_safe_output(const std::filesystem::path& path, const std::vector<std::filesystem::path>& inputs);

/// A PNG takes its colours and overlays from `look`, or without one has the default ones.
void write_layer(const std::filesystem::path& path, const Layer& layer, const Figure* look = nullptr);

} // namespace phasor
