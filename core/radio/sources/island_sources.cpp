#include "core/radio/sources/island_sources.hpp"

#include <algorithm>

namespace phasor::radio {
namespace {

using Kind = FoundSource::Kind;
using Pixels = std::vector<Component>; // row by row, except a hill's

constexpr int rounds_among_neighbours = 5;
// In beams.
constexpr double core_radius = 1.25;
constexpr double ring_radius = 2;

double sum_of(const Pixels& pixels) {
    double sum = 0;
    for (const Component& point : pixels) {
        sum += point.value;
    }
    return sum;
}

double distance(Pixel from, Pixel to) {
    return std::hypot(from.row - to.row, from.column - to.column);
}

auto rows_near(auto& pixels, double row, double reach) {
    const auto row_of = [](const Component& point) { return static_cast<double>(point.pixel.row); };
    return std::ranges::subrange(std::ranges::lower_bound(pixels, row - reach, {}, row_of),
                                 std::ranges::upper_bound(pixels, row + reach, {}, row_of));
}

Pixels within(const Pixels& pixels, Pixel centre, double radius) {
    Pixels near;
    std::ranges::copy_if(rows_near(pixels, centre.row, radius), std::back_inserter(near),
                         [&](const Component& point) { return distance(point.pixel, centre) <= radius; });
    return near;
}

/// Adds a multiple of them to the pixels. Returns their own sum over the pixels.
double add_to(Pixels& pixels, const Gaussians& fits, double factor) {
    constexpr double widths_to_nothing = 2.5;
    double sum = 0;
    for (const Gaussian& fit : fits) {
        const double reach = widths_to_nothing * fit.shape.widths(1).value_or(Beam{}).major;
        for (Component& point : rows_near(pixels, fit.centre.y, reach)) {
            if (std::abs(point.pixel.column - fit.centre.x) <= reach) {
                const double height = fit.at(point.pixel);
                point.value += static_cast<float>(factor * height);
                sum += height;
            }
        }
    }
    return sum;
}

Pixels less(Pixels pixels, const Gaussians& fits) {
    add_to(pixels, fits, -1);
    return pixels;
}

std::span<const Island::Hill> hills_above(const Island& island, double level) {
    const auto is_high = [&](const Island::Hill& hill) { return island.pixels[hill.front()].value > level; };
    return {island.hills.begin(), std::ranges::partition_point(island.hills, is_high)};
}

/// With `values` for the island's own. The fringe near the summit counts too, or a fit would see only upward noise.
Pixels pixels_of(const Island::Hill& hill, const Island& island, const Pixels& values, const Yardstick& yardstick) {
    Pixels pixels;
    for (const std::size_t member : hill) {
        pixels.push_back(values[member]);
    }
    std::ranges::copy(within(island.fringe, pixels.front().pixel, yardstick.beam_width()), std::back_inserter(pixels));
    return pixels;
}

/// The island should hold all of a resolved fit that is above its shore.
bool stays_on(const Island& island, Pixels& pixels, const Gaussian& fit) {
    const double above_shore = (fit.peak - island.shore - island.noise) * fit.shape.area();
    return fit.peak > 0 && (!fit.has_free_shape || add_to(pixels, {fit}, 0) > (1 - misfit_share) * above_shore);
}

/// For each hill, its fits if they can be believed.
std::vector<Gaussians> fit_hills(const Island& island, const Yardstick& yardstick) {
    const auto hills = hills_above(island, yardstick.least_peak);
    Pixels left = island.pixels;
    std::vector<Gaussians> models;
    for (const Island::Hill& hill : hills) {
        models.push_back({point_at(island.pixels[hill.front()], yardstick.beam)});
        add_to(left, models.back(), -1);
    }
    std::vector<Gaussians> believed(hills.size());
    for (int rounds_left = hills.size() > 1 ? rounds_among_neighbours : 1; rounds_left > 0; --rounds_left) {
        for (std::size_t hill = 0; hill < hills.size(); ++hill) {
            add_to(left, models[hill], 1);
            const Pixels own = pixels_of(hills[hill], island, left, yardstick);
            // Until the neighbours have settled, what they leave would pass for a companion.
            const Gaussians fits =
                rounds_left > 1 ? Gaussians{fit_one(own, yardstick)} : fit_one_or_two(own, yardstick);
            const bool stay =
                std::ranges::all_of(fits, [&](const Gaussian& fit) { return stays_on(island, left, fit); });
            believed[hill] = stay && agrees_with(own, fits, island.noise) ? fits : Gaussians();
            if (stay) { // even a rough fit helps its neighbours'
                models[hill] = fits;
            }
            add_to(left, models[hill], -1);
        }
    }
    return believed;
}

/// A point that stands on extended emission, measured above the median of a ring around it.
std::optional<Gaussian> point_on_background(Pixels near, Pixel summit, const Yardstick& yardstick) {
    const auto ring = std::ranges::partition(near, [&](const Component& point) {
        return distance(point.pixel, summit) <= core_radius * yardstick.beam_width();
    });
    Pixels core(near.begin(), ring.begin());
    if (!ring.empty()) {
        const auto median = ring.begin() + std::ssize(ring) / 2;
        std::ranges::nth_element(ring, median, {}, &Component::value);
        for (Component& point : core) {
            point.value -= greater(median->value, 0.0F);
        }
    }
    std::iter_swap(core.begin(), std::ranges::find(core, summit, &Component::pixel));
    const Gaussian fit = fit_one(core, yardstick);
    const bool is_point = !fit.has_free_shape && fit.peak > yardstick.least_peak;
    return is_point && agrees_with(core, {fit}, yardstick.noise) ? std::optional(fit) : std::nullopt;
}

/// The points among each hill's `fits` serve only to take them away from its neighbours.
Gaussians points_on_background(const Island& island, std::vector<Gaussians> fits, const Yardstick& yardstick) {
    Pixels surroundings;
    std::ranges::merge(island.pixels, island.fringe, std::back_inserter(surroundings), {}, place_of, place_of);
    for (Gaussians& own : fits) {
        std::erase_if(own, [](const Gaussian& fit) { return fit.has_free_shape; });
        add_to(surroundings, own, -1);
    }
    Gaussians points;
    for (std::size_t hill = 0; hill < fits.size(); ++hill) {
        const Pixel summit = island.pixels[island.hills[hill].front()].pixel;
        Pixels near = within(surroundings, summit, ring_radius * yardstick.beam_width());
        add_to(near, fits[hill], 1);
        if (const auto point = point_on_background(std::move(near), summit, yardstick)) {
            points.push_back(*point);
        }
    }
    return points;
}

FoundSource as_source(const Gaussian& fit, const Yardstick& yardstick) {
    const double flux = fit.peak * fit.shape.area() / yardstick.beam.area();
    return {fit.has_free_shape ? Kind::resolved : Kind::point, fit, flux, yardstick.noise};
}

/// The Gaussian with their centroid and second moments. Negative pixels count as zero.
Gaussian moments_of(const Pixels& pixels, double peak) {
    const auto mean_of = [&](auto quantity) {
        double sum = 0;
        double weight = 0;
        for (const auto& [pixel, value] : pixels) {
            sum += greater<double>(value, 0) * quantity(pixel.column, pixel.row);
            weight += greater<double>(value, 0);
        }
        return sum / weight;
    };
    const ImagePoint centre{mean_of([](double x, double) { return x; }), mean_of([](double, double y) { return y; })};
    constexpr double of_a_pixel = 1.0 / 12;
    const double xx = of_a_pixel + mean_of([&](double x, double) { return std::pow(x - centre.x, 2); });
    const double yy = of_a_pixel + mean_of([&](double, double y) { return std::pow(y - centre.y, 2); });
    const double xy = mean_of([&](double x, double y) { return (x - centre.x) * (y - centre.y); });
    const double scale = 1 / (2 * (xx * yy - xy * xy));
    return {peak, centre, {yy * scale, -xy * scale, xx * scale}};
}

/// Emission that holds no more than its peak would is a point, whatever its shape.
FoundSource summed(const Pixels& pixels, const Pixels& fringe, const Yardstick& yardstick) {
    const Component summit = std::ranges::max(pixels, {}, &Component::value);
    const double beam_area = yardstick.beam.area();
    const double flux = (sum_of(pixels) + sum_of(fringe)) / beam_area;
    if (summit.value <= 0 || lesser(flux, sum_of(pixels) / beam_area) < (1 + misfit_share) * summit.value) {
        return as_source(point_at(summit, yardstick.beam), yardstick);
    }
    return {Kind::extended, moments_of(pixels, summit.value), flux, yardstick.noise,
            static_cast<double>(pixels.size() + fringe.size()) / beam_area};
}

} // namespace

std::vector<FoundSource> sources_on(const Island& island, const Yardstick& yardstick) {
    const std::vector<Gaussians> by_hill = fit_hills(island, yardstick);
    Gaussians fits;
    for (const Gaussians& own : by_hill) {
        fits.insert(fits.end(), own.begin(), own.end());
    }

    const double whole = sum_of(island.pixels);
    const double missing = std::abs(sum_of(less(island.pixels, fits)));
    const double by_noise =
        misfit_deviations * island.noise * std::sqrt(static_cast<double>(island.pixels.size()) * yardstick.beam.area());
    const bool is_explained =
        std::ranges::none_of(by_hill, &Gaussians::empty) && missing < misfit_share / 2 * whole + by_noise;
    if (!is_explained && missing > misfit_share * whole) { // then the fits are only the knots of something larger
        fits = points_on_background(island, by_hill, yardstick);
    }

    std::vector<FoundSource> sources;
    for (const Gaussian& fit : fits) {
        sources.push_back(as_source(fit, yardstick));
    }
    const Pixels left = less(island.pixels, fits);
    if (!is_explained &&
        (std::ranges::max(left, {}, &Component::value).value > yardstick.least_peak || sum_of(left) > 2 * by_noise)) {
        sources.push_back(summed(left, less(island.fringe, fits), yardstick));
    }
    return sources;
}

std::vector<FoundSource> main_lobes_on(const Island& island, const Yardstick& yardstick) {
    const double always_within = greater(yardstick.beam.widths(1).value_or(Beam{}).minor / 2, 1.5);
    std::vector<FoundSource> sources;
    for (const Island::Hill& hill : hills_above(island, yardstick.least_peak)) {
        Pixels lobe = pixels_of(hill, island, island.pixels, yardstick);
        std::erase_if(lobe, [&, summit = lobe.front()](const Component& point) {
            return point.value < summit.value / 2 && distance(point.pixel, summit.pixel) > always_within;
        });
        const Gaussian fit = fit_one(lobe, yardstick);
        const bool stays = !fit.has_free_shape || fit.shape.area() < 2 * static_cast<double>(lobe.size());
        sources.push_back(stays && agrees_with(lobe, {fit}, island.noise) ? as_source(fit, yardstick)
                                                                          : summed(lobe, {}, yardstick));
    }
    return sources;
}

} // namespace phasor::radio
