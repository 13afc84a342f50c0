#include "core/image/table.hpp"

#include "core/base/units.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace phasor {

std::string Table::text(std::size_t row, std::size_t column) const {
    const auto* number = std::get_if<double>(&rows[row][column]);
    if (number == nullptr) {
        return std::get<std::string>(rows[row][column]);
    }
    const int decimals = columns[column].decimals;
    return std::isnan(*number) ? ""
           : decimals < 0      ? format_quantity(*number, Dimension::none, -decimals)
                               : fmt::format("{:.{}f}", *number, decimals);
}

std::size_t Table::column(std::string_view column_name) const {
    return std::ranges::find(columns, column_name, &Heading::name) - columns.begin();
}

} // namespace phasor
