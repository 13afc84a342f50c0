#include "core/radio/sources/islands.hpp"

#include "core/radio/clean/local_noise.hpp"

#include <algorithm>
#include <numeric>

namespace phasor::radio {
namespace {

/// A summit that rises fewer deviations than this above its saddle is noise on another's slope.
constexpr float least_prominence = 3;

constexpr std::array<Pixel, 8> steps_around{{{0, 1}, {1, 0}, {0, -1}, {-1, 0}, {1, 1}, {1, -1}, {-1, 1}, {-1, -1}}};

/// A watershed: from the top down, each pixel joins the hill of its highest neighbour.
std::vector<Island::Hill> hills_of(const Island& island) {
    const std::vector<Component>& pixels = island.pixels;
    std::vector<std::size_t> from_the_top(pixels.size());
    std::iota(from_the_top.begin(), from_the_top.end(), 0);
    std::ranges::sort(from_the_top, {}, [&](std::size_t index) { return std::pair(-pixels[index].value, index); });

    const std::size_t unseen = pixels.size();
    std::vector<std::size_t> uphill(pixels.size(), unseen); // a summit points at itself
    const auto summit_of = [&](std::size_t index) {
        while (uphill[index] != index) {
            index = uphill[index] = uphill[uphill[index]];
        }
        return index;
    };
    const auto height_of = [&](std::size_t index) { return pixels[index].value; };
    std::vector<std::size_t> above;
    for (const std::size_t index : from_the_top) {
        above.clear();
        for (const Pixel step : steps_around) {
            const std::pair place(pixels[index].pixel.row + step.row, pixels[index].pixel.column + step.column);
            const auto found = std::ranges::lower_bound(pixels, place, {}, place_of);
            if (found != pixels.end() && place_of(*found) == place && uphill[found - pixels.begin()] != unseen) {
                above.push_back(found - pixels.begin());
            }
        }
        uphill[index] = above.empty() ? index : std::ranges::max(above, {}, height_of);
        for (const std::size_t neighbour : above) {
            const auto [lower, higher] = std::ranges::minmax({summit_of(neighbour), summit_of(index)}, {}, height_of);
            if (height_of(lower) - height_of(index) < least_prominence * island.noise) {
                uphill[lower] = higher;
            }
        }
    }

    std::vector<Island::Hill> hills;
    std::vector<std::size_t> hill_of_summit(pixels.size(), unseen);
    for (const std::size_t index : from_the_top) {
        std::size_t& hill = hill_of_summit[summit_of(index)];
        if (hill == unseen) {
            hill = hills.size();
            hills.emplace_back();
        }
        hills[hill].push_back(index);
    }
    return hills;
}

} // namespace

IslandFinder::IslandFinder(const Raster& image, double beam_width)
    : values_(floats_of(image)), shape_(image.shape()), taken_(shape_.size()), in_fringe_(shape_.size()),
      beam_width_(greater(beam_width, 1.5)) {}

std::optional<Island> IslandFinder::island_at(Component seed, float noise, float shore) {
    if (taken_[index_of(seed.pixel)]) {
        return std::nullopt;
    }
    Island island{.sign = std::copysign(1.0F, seed.value), .noise = noise, .shore = shore};
    flood(seed.pixel, island);
    island.hills = hills_of(island);
    add_fringe(island);
    return island;
}

void IslandFinder::flood(Pixel seed, Island& island) {
    const auto take = [&](Pixel pixel) {
        taken_[index_of(pixel)] = true;
        island.pixels.push_back({pixel, island.sign * values_[index_of(pixel)]});
    };
    take(seed);
    for (std::size_t next = 0; next < island.pixels.size(); ++next) {
        for (const Pixel step : steps_around) {
            const Pixel pixel{island.pixels[next].pixel.row + step.row, island.pixels[next].pixel.column + step.column};
            if (shape_.holds(pixel.row, pixel.column) && !taken_[index_of(pixel)] &&
                island.sign * values_[index_of(pixel)] > island.shore) {
                take(pixel);
            }
        }
    }
    std::ranges::sort(island.pixels, {}, place_of);
}

void IslandFinder::add_fringe(Island& island) {
    std::vector<Component> edge = island.pixels;
    for (int step_count = 0; step_count < std::lround(beam_width_); ++step_count) {
        const std::size_t known = island.fringe.size();
        for (const Component& from : edge) {
            for (const Pixel step : steps_around) {
                const Pixel pixel{from.pixel.row + step.row, from.pixel.column + step.column};
                if (shape_.holds(pixel.row, pixel.column) && !in_fringe_[index_of(pixel)] &&
                    island.sign * values_[index_of(pixel)] <= island.shore) {
                    in_fringe_[index_of(pixel)] = true;
                    island.fringe.push_back({pixel, island.sign * values_[index_of(pixel)]});
                }
            }
        }
        edge.assign(island.fringe.begin() + static_cast<std::ptrdiff_t>(known), island.fringe.end());
    }
    for (const Component& point : island.fringe) {
        in_fringe_[index_of(point.pixel)] = false;
    }
    std::ranges::sort(island.fringe, {}, place_of);
}

} // namespace phasor::radio
