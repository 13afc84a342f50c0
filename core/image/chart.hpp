#pragma once

#include "core/base/units.hpp"
#include "core/base/value.hpp"

#include <cstdint>
#include <optional>
#include <vector>

namespace phasor {

struct Series {
    enum class Style : std::uint8_t {
        line,
        ghosted, ///< a line that stays, faintly, beside the next run's
        dashed,  ///< for theory
        points,
        dots ///< for many points
    };

    std::string name;
    Style style = Style::line;
    std::vector<double> x;
    std::vector<double> y; ///< NaN leaves a gap
};

/// Curves on common axes.
struct Chart {
    std::string title;
    std::string x_label;
    std::string y_label;
    std::vector<Series> series;
    std::optional<Range> y_range; ///< left empty, it shows all the data
    bool y_is_logarithmic = false;
    std::optional<Range> shaded; ///< along x
};

} // namespace phasor
