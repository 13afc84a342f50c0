#pragma once

#include "core/image/table.hpp"

#include <filesystem>

namespace phasor {

/// With a header line. A number that is missing leaves its field empty.
std::string csv_text(const Table& table);
void write_csv(const std::filesystem::path& path, const Table& table);

} // namespace phasor
