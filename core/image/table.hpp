#pragma once

#include "core/base/value.hpp"
#include "core/image/frame.hpp"

#include <vector>

namespace phasor {

/// Columns named "row" and "column" link its rows to the image.
struct Table {
    struct Heading {
        std::string name; ///< in files; a dot nests it in reports
        std::string label;
        int decimals = 2;
    };

    std::string name;
    std::string caption;
    Frame frame; ///< of the image that "row" and "column" count in
    std::vector<Heading> columns;
    std::vector<std::vector<Value>> rows; ///< NaN where a number is missing

    /// For people.
    [[nodiscard]] std::string text(std::size_t row, std::size_t column) const;
    /// The number of columns, if none has that name.
    [[nodiscard]] std::size_t column(std::string_view column_name) const;
};

} // namespace phasor
