#pragma once

#include "core/radio/data/geometry.hpp"

#include <optional>

namespace phasor::radio {

/// The shortest and longest projected baselines, in wavelengths.
struct BaselineRange {
    double shortest;
    double longest;
};

/// The image that suits the data, given what the user has fixed.
Lattice choose_image(BaselineRange baselines, std::optional<int> size, std::optional<double> cell);

} // namespace phasor::radio
