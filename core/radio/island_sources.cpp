#include "core/radio/island_sources.hpp"

#include <algorithm>

namespace phasor::radio {
namespace {

using Kind = FoundSource::Kind;
using Pixels = std::vector<Component>;

/// Pixels within a beam tell next to nothing new, so so many do for a fit.
constexpr std::size_t most_fitted_pixels = 400;
constexpr int rounds_among_neighbours = 5;
/// How far a fit may be from its pixels: this share of its peak or flux, and so many deviations.
constexpr double misfit_share = 0.1;
constexpr double misfit_deviations = 2.5;

double height_at(const Gaussian& model, Pixel pixel) {
    return model.peak * model.shape.at(pixel.column - model.centre.x, pixel.row - model.centre.y);
}

double sum_of(const Pixels& pixels) {
    double sum = 0;
    for (const Component& point : pixels) {
        sum += point.value;
    }
    return sum;
}

/// Adds a multiple of a Gaussian to pixels in the order of rows. Returns the Gaussian's sum over them.
double add_to(Pixels& pixels, const Gaussian& model, double factor) {
    const double reach = 2.5 * model.shape.widths(1).value_or(Beam{}).major;
    const auto row_of = [](const Component& point) { return static_cast<double>(point.pixel.row); };
    double sum = 0;
    for (auto point = std::ranges::lower_bound(pixels, model.centre.y - reach, {}, row_of);
         point != pixels.end() && point->pixel.row <= model.centre.y + reach; ++point) {
        if (std::abs(point->pixel.column - model.centre.x) <= reach) {
            const double height = height_at(model, point->pixel);
            point->value += static_cast<float>(factor * height);
            sum += height;
        }
    }
    return sum;
}

Gaussian point_at(const Component& summit, const GaussianShape& beam) {
    return {summit.value, {1.0 * summit.pixel.column, 1.0 * summit.pixel.row}, beam};
}

/// The summit comes first. A free shape costs accuracy, so it is kept only where it is clearly larger than the beam.
FoundSource fitted_to(const Pixels& whole, const GaussianShape& beam, double noise) {
    Pixels some;
    for (std::size_t index = 0; index < whole.size(); index += divide_up(whole.size(), most_fitted_pixels) | 1U) {
        some.push_back(whole[index]);
    }
    const Gaussian guess = point_at(whole.front(), beam);
    const Gaussian free = fit_gaussian(some, guess, true);
    if (const double beams = free.shape.area() / beam.area(); beams > 1.05 + 4 * noise / free.peak) {
        return {Kind::resolved, free, free.peak * beams, noise};
    }
    const Gaussian point = fit_gaussian(some, guess, false);
    return {Kind::point, point, point.peak, noise};
}

/// It must be centred among the pixels, meet the summit, and follow those under it.
bool agrees_with(const Pixels& pixels, const FoundSource& source) {
    const Gaussian& fit = source.fit;
    bool is_among_them = false;
    double squared_misses = 0;
    double count = 0;
    for (const auto& [pixel, value] : pixels) {
        is_among_them = is_among_them || std::hypot(pixel.column - fit.centre.x, pixel.row - fit.centre.y) < 1;
        if (const double height = height_at(fit, pixel); height > misfit_share * fit.peak) {
            squared_misses += std::pow(value - height, 2);
            ++count;
        }
    }
    const Component& summit = pixels.front();
    const double by_noise = misfit_deviations * source.noise;
    const double overshoot = height_at(fit, summit.pixel) - summit.value;
    // Noise lifts the brightest pixel above a good fit, and does not sink it below one.
    return is_among_them && overshoot < misfit_share * summit.value &&
           -overshoot < misfit_share * summit.value + by_noise &&
           std::sqrt(squared_misses / count) < std::hypot(misfit_share / 2 * fit.peak, by_noise);
}

/// `sum` is the fit's over the island, which should hold all of it that is above the shore.
bool stays_on(const Island& island, const FoundSource& source, double sum) {
    const Gaussian& fit = source.fit;
    const double above_shore = 1 - (island.shore + island.noise) / fit.peak;
    return source.kind == Kind::point || sum > (1 - misfit_share) * above_shore * fit.peak * fit.shape.area();
}

/// The moments, and the sum with that of a `fringe`. Emission no larger than the beam is a point, whatever its shape.
FoundSource summed(const Pixels& pixels, const Pixels& fringe, const GaussianShape& beam, double noise) {
    const double peak = std::ranges::max(pixels, {}, &Component::value).value;
    const auto mean_of = [&](auto quantity) {
        double sum = 0;
        double weight = 0;
        for (const auto& [pixel, value] : pixels) {
            sum += greater(value, 0.0F) * quantity(1.0 * pixel.column, 1.0 * pixel.row);
            weight += greater(value, 0.0F);
        }
        return sum / weight;
    };
    const ImagePoint centre{mean_of([](double x, double) { return x; }), mean_of([](double, double y) { return y; })};
    if (sum_of(pixels) / beam.area() < (1 + misfit_share) * peak) {
        const Component summit = std::ranges::max(pixels, {}, &Component::value);
        return {Kind::point, point_at(summit, beam), peak, noise};
    }
    constexpr double of_a_pixel = 1.0 / 12;
    const double xx = of_a_pixel + mean_of([&](double x, double) { return std::pow(x - centre.x, 2); });
    const double yy = of_a_pixel + mean_of([&](double, double y) { return std::pow(y - centre.y, 2); });
    const double xy = mean_of([&](double x, double y) { return (x - centre.x) * (y - centre.y); });
    const double scale = 1 / (2 * (xx * yy - xy * xy));
    return {Kind::extended,
            {peak, centre, {yy * scale, -xy * scale, xx * scale}},
            (sum_of(pixels) + sum_of(fringe)) / beam.area(),
 noise,
            static_cast<double>(pixels.size() + fringe.size()) / beam.area()};
}

double distance(Pixel from, Pixel to) {
    return std::hypot(from.row - to.row, from.column - to.column);
}

/// Of pixels in the order of rows.
Pixels within(const Pixels& pixels, Pixel centre, double radius) {
    const auto row_of = [](const Component& point) { return static_cast<double>(point.pixel.row); };
    Pixels near;
    std::copy_if(std::ranges::lower_bound(pixels, centre.row - radius, {}, row_of),
                 std::ranges::upper_bound(pixels, centre.row + radius, {}, row_of), std::back_inserter(near),
                 [&](const Component& point) { return distance(point.pixel, centre) <= radius; });
    return near;
}

double width_of(const GaussianShape& beam) {
    return greater(beam.widths(1).value_or(Beam{}).major, 1.5);
}

/// With `values` for the island's own. The fringe near the summit counts too, or a fit would see only upward noise.
Pixels pixels_of(const Island::Hill& hill, const Island& island, const Pixels& values, const GaussianShape& beam) {
    Pixels pixels;
    for (const std::size_t member : hill) {
        pixels.push_back(values[member]);
    }
    std::ranges::copy(within(island.fringe, pixels.front().pixel, width_of(beam)), std::back_inserter(pixels));
    return pixels;
}

std::span<const Island::Hill> hills_above(const Island& island, double level) {
    const auto is_high = [&](const Island::Hill& hill) { return island.pixels[hill.front()].value > level; };
    return {island.hills.begin(), std::ranges::partition_point(island.hills, is_high)};
}

/// Those that can be believed.
std::vector<FoundSource> fit_hills(const Island& island, const GaussianShape& beam, double least_peak) {
    const auto hills = hills_above(island, least_peak);
    Pixels left = island.pixels;
    std::vector<Gaussian> models;
    for (const Island::Hill& hill : hills) {
        add_to(left, models.emplace_back(point_at(island.pixels[hill.front()], beam)), -1);
    }
    std::vector<FoundSource> believed;
    for (int round = 0; round < (hills.size() > 1 ? rounds_among_neighbours : 1); ++round) {
        believed.clear();
        for (std::size_t hill = 0; hill < hills.size(); ++hill) {
            add_to(left, models[hill], 1);
            const Pixels own = pixels_of(hills[hill], island, left, beam);
            const FoundSource source = fitted_to(own, beam, island.noise);
            const bool stays = stays_on(island, source, add_to(left, source.fit, 0));
            if (stays && agrees_with(own, source)) {
                believed.push_back(source);
            }
            if (stays && source.fit.peak > 0) { // even a rough fit helps its neighbours'
                models[hill] = source.fit;
            }
            add_to(left, models[hill], -1);
        }
    }
    return believed;
}

Pixels unexplained(Pixels pixels, const std::vector<FoundSource>& sources) {
    for (const FoundSource& source : sources) {
        add_to(pixels, source.fit, -1);
    }
    return pixels;
}

/// A point that stands on extended emission, measured above the median of a ring around it.
std::optional<FoundSource> point_on_background(const Pixels& pixels, Pixel summit, const GaussianShape& beam,
                                               double noise) {
    const double core = 1.25 * width_of(beam);
    Pixels ring = within(pixels, summit, 1.6 * core);
    std::erase_if(ring, [&](const Component& point) { return distance(point.pixel, summit) <= core; });
    Pixels own = within(pixels, summit, core);
    if (!ring.empty()) {
        const auto median = ring.begin() + std::ssize(ring) / 2;
        std::ranges::nth_element(ring, median, {}, &Component::value);
        for (Component& point : own) {
            point.value -= greater(median->value, 0.0F);
        }
    }
    std::iter_swap(own.begin(), std::ranges::find(own, summit, &Component::pixel));
    const FoundSource source = fitted_to(own, beam, noise);
    return source.kind == Kind::point && agrees_with(own, source) ? std::optional(source) : std::nullopt;
}

/// `fits` serve only to take each hill's neighbours away.
std::vector<FoundSource> points_on_background(const Island& island, const Pixels& surroundings,
                                              const std::vector<FoundSource>& fits, const GaussianShape& beam,
                                              double least_peak) {
    std::vector<FoundSource> points;
    for (const Island::Hill& hill : hills_above(island, least_peak)) {
        const Pixel summit = island.pixels[hill.front()].pixel;
        const auto is_own = [&](const FoundSource& fit) {
            return std::hypot(fit.fit.centre.x - summit.column, fit.fit.centre.y - summit.row) < width_of(beam) / 2;
        };
        Pixels near = within(surroundings, summit, 2 * width_of(beam));
        for (const FoundSource& fit : fits) {
            if (fit.kind == Kind::point && !is_own(fit)) {
                add_to(near, fit.fit, -1);
            }
        }
        if (const auto point = point_on_background(near, summit, beam, island.noise); point && point->fit.peak > least_peak) {
            points.push_back(*point);
        }
    }
    return points;
}

} // namespace

std::vector<FoundSource> sources_on(const Island& island, const GaussianShape& beam, double least_peak) {
    std::vector<FoundSource> sources = fit_hills(island, beam, least_peak);
    const bool fits_every_hill = sources.size() == hills_above(island, least_peak).size();
    const double whole = sum_of(island.pixels);
    const double by_noise =
        misfit_deviations * island.noise * std::sqrt(static_cast<double>(island.pixels.size()) * beam.area());
    const double missing = std::abs(sum_of(unexplained(island.pixels, sources)));
    if (fits_every_hill && missing < misfit_share / 2 * whole + by_noise) {
        return sources;
    }
    Pixels surroundings;
    std::ranges::merge(island.pixels, island.fringe, std::back_inserter(surroundings), {}, place_of, place_of);
    if (missing > misfit_share * whole) { // then the fits are only the knots of something larger
        sources = points_on_background(island, surroundings, sources, beam, least_peak);
    }
    const Pixels left = unexplained(island.pixels, sources);
    if (std::ranges::max(left, {}, &Component::value).value > least_peak || sum_of(left) > 2 * by_noise) {
        sources.push_back(summed(left, unexplained(island.fringe, sources), beam, island.noise));
    }
    return sources;
}

std::vector<FoundSource> main_lobes_on(const Island& island, const GaussianShape& beam, double least_peak) {
    const double always_within = greater(beam.widths(1).value_or(Beam{}).minor / 2, 1.5);
    std::vector<FoundSource> sources;
    for (const Island::Hill& hill : hills_above(island, least_peak)) {
        Pixels lobe = pixels_of(hill, island, island.pixels, beam);
        std::erase_if(lobe, [&, summit = lobe.front()](const Component& point) {
            return point.value < summit.value / 2 && distance(point.pixel, summit.pixel) > always_within;
        });
        const FoundSource source = fitted_to(lobe, beam, island.noise);
        const bool stays =
            source.kind == Kind::point || source.fit.shape.area() < 2.0 * static_cast<double>(lobe.size());
        sources.push_back(stays && agrees_with(lobe, source) ? source : summed(lobe, {}, beam, island.noise));
    }
    return sources;
}

} // namespace phasor::radio
