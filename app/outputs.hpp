#pragma once

#include "core/base/engine.hpp"
#include "core/formats/files.hpp"

namespace phasor {

struct Figure;

/// Throws a UsageError unless the engine writes files with this extension.
void require_known_format(const std::filesystem::path& path, const EngineDescription& engine);

/// The file itself, and any that its format puts beside it.
std::vector<std::filesystem::path> files_written(const std::filesystem::path& path);

/// Whether writing it needs a QGuiApplication.
bool is_figure(const std::filesystem::path& path);

/// Throws unless `path` can be written, and is no part of what the run reads.
void require_safe_output(const std::filesystem::path& path, const PathSet& inputs);

/// Writes a layer, or for .csv the result's table. A figure takes its colours and overlays from `look`, or without one
/// has the default ones.
void write_output(const std::filesystem::path& path, const Result& result, const Layer& layer,
                  const Figure* look = nullptr, std::optional<int> figure_side = {});

} // namespace phasor
