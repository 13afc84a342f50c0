#include "core/radio/plan/image_defaults.hpp"

#include "core/base/error.hpp"
#include "core/base/units.hpp"

namespace phasor::radio {

Lattice choose_image(BaselineRange baselines, std::optional<int> size, std::optional<double> cell) {
    constexpr double whole_sky = 2.1; // in direction cosines, with a margin
    constexpr int size_step = 64;
    if (baselines.longest == 0) {
        throw Error("every baseline has zero length: the uvw coordinates are missing");
    }
    const double resolving_cell = 1 / (3 * baselines.longest);
    if (!size) {
        const double pixels = lesser(2 / baselines.shortest, whole_sky) / cell.value_or(resolving_cell);
        size = static_cast<int>(clamped(std::ceil(pixels / size_step) * size_step, 256.0, 2048.0));
    }
    if (!cell) {
        cell = round_to_digits(lesser(resolving_cell, whole_sky / *size) / arcsecond, 2) * arcsecond;
    }
    return image_lattice(*size, *cell);
}

} // namespace phasor::radio
