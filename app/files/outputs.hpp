#pragma once

#include "core/formats/files.hpp"
#include "core/workbench/engine.hpp"

namespace phasor {

struct Figure;

/// Throws a UsageError unless the engine writes files with this extension.
void require_known_format(const std::filesystem::path& path, const EngineDescription& engine);

/// The file itself, and any that its format puts beside it.
std::vector<std::filesystem::path> files_written(const std::filesystem::path& path);

/// Whether writing it needs a QGuiApplication.
bool is_figure(const std::filesystem::path& path);

/// The inputs of some runs, with every file that they consist of.
class InputFiles {
public:
    InputFiles(std::vector<std::filesystem::path> inputs) : inputs_(std::move(inputs)), named_(inputs_) {}

    /// The input that `path` belongs to, if any. Only for a file that exists are the inputs opened, once.
    [[nodiscard]] std::optional<std::filesystem::path> owner_of(const std::filesystem::path& path) const;

private:
    std::vector<std::filesystem::path> inputs_;
    PathSet named_;
    mutable std::vector<PathSet> parts_; ///< of each input
};

/// Throws unless `path` can be written, and nothing that this would replace or remove is part of an input.
void require_safe_output(const std::filesystem::path& path, const InputFiles& inputs);

/// Writes a layer, or for .csv the result's table. A figure takes its colours and overlays from `look`, or without one
/// has the default ones. Side files that describe an earlier file of that name are removed.
void write_output(const std::filesystem::path& path, const Result& result, const Layer& layer,
                  const Figure* look = nullptr, std::optional<int> figure_side = {});

} // namespace phasor
