#pragma once

#include "core/base/units.hpp"

#include <filesystem>
#include <string>
#include <vector>

namespace phasor {

struct TableColumn {
    std::vector<std::string> names; ///< that a header may use, in lower case; messages use the first
    bool required = true;
    Dimension dimension = Dimension::none; ///< lets a header state another unit
    double unit = 1;                       ///< of its numbers in SI, where the header states none
    double sexagesimal_unit = 0;           ///< of the first part of 12:30:49.4, if that form is allowed
};

struct TableRow {
    int line;
    std::vector<double> values; ///< one per column, in SI; zero where an optional one is absent
};

/// Reads a table as people and spreadsheets write them: fields apart by blanks, commas, tabs or semicolons, with
/// comments after #, and with any title lines. A header line may name the columns in any order. Without one they
/// come in the order given, after an optional name. Errors name the line.
std::vector<TableRow> read_number_table(const std::filesystem::path& path, const std::vector<TableColumn>& columns);

} // namespace phasor
