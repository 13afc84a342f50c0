#pragma once

#include "core/image/table.hpp"

#include <filesystem>

namespace phasor {

/// A table of sources as DS9's ellipses at half maximum, labelled with their row numbers.
void write_regions(const std::filesystem::path& path, const Table& sources);

} // namespace phasor
