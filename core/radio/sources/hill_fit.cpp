#include "core/radio/sources/hill_fit.hpp"

#include <algorithm>

namespace phasor::radio {
namespace {

using Pixels = std::vector<Component>;

/// A fit is resolved if its area exceeds the beam's by this share, and by so many times noise over peak.
constexpr double least_excess = 0.05;
constexpr double excess_by_noise = 4;

/// A second Gaussian must reach this share of the first, since a restored point is no truer than that to its beam.
constexpr double faintest_companion = 0.01;
/// It must cut the squared misfit so many times, and lie so many beams away or differ so many times in area.
constexpr double least_gain = 6;
constexpr double least_separation = 0.75;
constexpr double least_area_ratio = 3;

/// Pixels within a beam tell next to nothing new, so a few hundred do.
Pixels thinned(std::span<const Component> hill) {
    constexpr std::size_t most = 400;
    Pixels some;
    for (std::size_t index = 0; index < hill.size(); index += divide_up(hill.size(), most) | 1U) {
        some.push_back(hill[index]);
    }
    return some;
}

/// Fits with free shapes, and again with the beam's for those that are then no larger.
Gaussians fit_shapes(const Pixels& pixels, const Gaussians& guess, const Yardstick& yardstick) {
    Gaussians fits = guess;
    for (Gaussian& fit : fits) {
        fit.has_free_shape = true;
    }
    fits = fit_gaussians(pixels, fits);
    for (std::size_t index = 0; Gaussian & fit : fits) {
        const double excess = fit.shape.area() / yardstick.beam.area() - 1;
        if (!(excess > least_excess + excess_by_noise * yardstick.noise / fit.peak)) {
            fit = {guess[index].peak, guess[index].centre, yardstick.beam};
        }
        ++index;
    }
    return fit_gaussians(pixels, fits);
}

bool are_distinct(const Gaussian& one, const Gaussian& other, const Yardstick& yardstick) {
    const auto [fainter, brighter] = std::minmax(one.peak, other.peak);
    const double ratio = one.shape.area() / other.shape.area();
    const double separation = std::hypot(one.centre.x - other.centre.x, one.centre.y - other.centre.y);
    return fainter > greater(yardstick.least_peak, faintest_companion * brighter) &&
           (separation > least_separation * yardstick.beam_width() || greater(ratio, 1 / ratio) > least_area_ratio);
}

} // namespace

Gaussian point_at(const Component& summit, const GaussianShape& beam) {
    return {summit.value, {static_cast<double>(summit.pixel.column), static_cast<double>(summit.pixel.row)}, beam};
}

Gaussian fit_one(std::span<const Component> hill, const Yardstick& yardstick) {
    return fit_shapes(thinned(hill), {point_at(hill.front(), yardstick.beam)}, yardstick).front();
}

Gaussians fit_one_or_two(std::span<const Component> hill, const Yardstick& yardstick) {
    const Gaussian one = fit_one(hill, yardstick);
    const Pixels pixels = thinned(hill);
    Pixels left = pixels;
    for (Component& point : left) {
        point.value -= static_cast<float>(one.at(point.pixel));
    }
    const Component worst = std::ranges::max(left, {}, &Component::value);
    if (worst.value < greater(yardstick.least_peak, faintest_companion * one.peak) / 2) {
        return {one};
    }

    const Gaussian core = point_at(hill.front(), yardstick.beam);
    const auto [xx, xy, yy] = one.shape;
    const Gaussian halo{one.peak / 4, one.centre, {xx / 4, xy / 4, yy / 4}};
    Gaussians best{one};
    double least = misfit(pixels, best) / least_gain;
    for (const Gaussian& companion : {point_at(worst, yardstick.beam), halo}) {
        const Gaussians two = fit_shapes(pixels, {core, companion}, yardstick);
        if (const double found = misfit(pixels, two); found < least && are_distinct(two[0], two[1], yardstick)) {
            least = found;
            best = two;
        }
    }
    return best;
}

bool agrees_with(std::span<const Component> hill, const Gaussians& fits, double noise) {
    const auto is_among_them = [&](const Gaussian& fit) {
        return std::ranges::any_of(hill, [&](const Component& point) {
            return std::hypot(point.pixel.column - fit.centre.x, point.pixel.row - fit.centre.y) < 1;
        });
    };
    const double faintest = std::ranges::min(fits, {}, &Gaussian::peak).peak;
    double squared_misses = 0;
    double count = 0;
    for (const auto& [pixel, value] : hill) {
        if (const double height = height_at(fits, pixel); height > misfit_share * faintest) {
            squared_misses += std::pow(value - height, 2);
            ++count;
        }
    }
    const Component& summit = hill.front();
    const double by_noise = misfit_deviations * noise;
    const double overshoot = height_at(fits, summit.pixel) - summit.value;
    // Noise lifts the brightest pixel above a good fit, and does not sink it below one.
    return std::ranges::all_of(fits, is_among_them) && overshoot < misfit_share * summit.value &&
           -overshoot < misfit_share * summit.value + by_noise &&
           std::sqrt(squared_misses / count) < std::hypot(misfit_share / 2 * faintest, by_noise);
}

} // namespace phasor::radio
