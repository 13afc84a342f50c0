#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace phasor::radio {

/// A point source, or a Gaussian if it has a size.
struct Source {
    double l = 0;
    double m = 0;
    double flux = 0;  ///< Jy, at the middle of the band
    double major = 0; ///< full width at half maximum, radians
    double minor = 0;
    double position_angle = 0; ///< of the major axis, from north at the source, through east
    double spectral_index = 0;
};

using SkyModel = std::vector<Source>;

struct SkyRecipe {
    double width; ///< radians
    int sources;
    std::uint64_t seed;
};

std::vector<std::string> generated_sky_names();

SkyModel generate_sky(std::string_view name, const SkyRecipe& recipe);

} // namespace phasor::radio
