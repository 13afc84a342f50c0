#pragma once

#include "core/radio/simulator/number_table.hpp"

#include <optional>

namespace phasor {

using Fields = std::vector<std::string>;

/// Where a text table keeps each column, and in which unit.
struct TableHeader {
    static constexpr std::size_t absent = std::string::npos;

    /// Titles read "east", "East (m)", "flux_mJy" or "RA [deg]". Empty unless they name all that some form requires.
    static std::optional<TableHeader> from_titles(const Fields& fields, const std::vector<TableForm>& forms);
    /// For a table without titles, whose numbers start in this field.
    static TableHeader in_order(const TableForm& columns, std::size_t first);

    /// From a row such as "deg, deg, mJy".
    void take_units(const Fields& units, const TableForm& columns);

    std::size_t form = 0;
    std::vector<std::size_t> places;  ///< of each column among the fields
    std::vector<double> scales;       ///< to SI
    std::vector<std::string> titles;  ///< for each column; empty if it has none
    std::vector<std::string> guesses; ///< for each column: its title, if the unit had to be assumed
    std::vector<std::string> unused;  ///< titles
    std::size_t width = 0;            ///< in fields
};

/// With the units that blanks have cut off their titles joined to them again.
Fields joined_titles(const Fields& fields);
bool names_a_column(const std::string& title, const std::vector<TableForm>& forms);
/// How many fields are units that a column may have.
std::size_t count_units(const Fields& fields, const std::vector<TableForm>& forms);
/// Dashes or the like, which stand for nothing.
bool is_filler(const std::string& field);

} // namespace phasor
