#pragma once

#include "core/base/units.hpp"

#include <filesystem>
#include <string>
#include <vector>

namespace phasor {

struct TableColumn {
    enum class Need : std::uint8_t { required, optional, only_by_title };

    std::vector<std::string> names; ///< that a header may use, in lower case and best first; messages use the first
    Need need = Need::required;
    Dimension dimension = Dimension::none; ///< lets a header state another unit
    std::string usual_unit;                ///< where the header states none
    double sexagesimal_unit = 0;           ///< of the first part of 12:30:49.4, if that form is allowed

    [[nodiscard]] double usual_scale() const { return parse_quantity("1" + usual_unit, dimension); }
};

/// A set of columns that a table may have.
using TableForm = std::vector<TableColumn>;

struct TableRow {
    int line;
    std::vector<double> values; ///< one per column, in SI; zero where an optional one is absent
};

struct NumberTable {
    std::size_t form = 0;
    bool has_header = false;
    std::vector<TableRow> rows;
    bool has_spare_numbers = false;  ///< beyond the header's titles, or else the form's columns
    std::vector<std::string> titles; ///< one per column; empty where the header has none
    std::vector<std::string> unused_titles;
    std::vector<std::string> notes; ///< on what was assumed
};

/// Reads a table as people and spreadsheets write them: fields apart by blanks, commas, tabs or semicolons, with
/// comments after #, and with any title lines. A header line may name the columns of any form, in any order, and a row
/// of units may follow it. Without one they are those of the first form, after an optional name. Errors name the line.
NumberTable read_number_table(const std::filesystem::path& path, const std::vector<TableForm>& forms);

} // namespace phasor
