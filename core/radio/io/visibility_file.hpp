#pragma once

// Reads Measurement Sets and UVFITS, and applies all that they say about their samples.

#include "core/base/progress.hpp"
#include "core/radio/data/visibilities.hpp"

#include <filesystem>

namespace phasor {

/// Whatever is empty is the reader's to choose.
struct VisibilitySelection {
    std::optional<std::string> field; ///< a name or a number
    std::optional<std::string> column;
    std::optional<std::string> weight_column;
    std::string polarisation = "I"; ///< a Stokes parameter or a correlation, in capitals
    Ranks* ranks = &Ranks::alone(); ///< each reads its share of the rows
};

/// From a Measurement Set or a UVFITS file. Errors name the file and the cause.
radio::Visibilities read_visibilities(const std::filesystem::path& path, const VisibilitySelection& selection,
                                      Progress& progress);

} // namespace phasor
