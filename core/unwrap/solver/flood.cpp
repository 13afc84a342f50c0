#include "core/unwrap/solver/flood.hpp"

#include <algorithm>

namespace phasor::unwrap {
namespace {

/// Each patch's best pixel comes before its others.
std::vector<Index> local_bests(const Grid& grid, std::span<const Sample> samples) {
    const Index stride = grid.stride();
    std::vector<Index> seeds;
    for (Index pixel = stride; pixel < grid.size() - stride; ++pixel) {
        if (const auto level = samples[pixel].level();
            samples[pixel].is_valid() && level < samples[pixel - 1].level() &&
            level < samples[pixel - stride].level() && level <= samples[pixel + 1].level() &&
            level <= samples[pixel + stride].level()) {
            seeds.push_back(pixel);
        }
    }
    std::ranges::sort(seeds, {}, [&](Index pixel) { return std::pair(samples[pixel].level(), pixel); });
    return seeds;
}

} // namespace

Flood flood_pixels(const Grid& grid, std::span<const Sample> samples, int levels, Progress& progress) {
    Flood flood{.links = std::vector<Link::Word>(grid.size())}; // pixel 0 is border, so 0 stands for not reached
    flood.order.reserve(grid.image.size());
    std::vector<std::vector<Index>> waiting(levels);
    int best_level = levels;
    const auto reach = [&](Index pixel, Link link) {
        flood.links[pixel] = link.word();
        waiting[samples[pixel].level()].push_back(pixel);
        best_level = lesser<int>(best_level, samples[pixel].level());
    };
    const Index stride = grid.stride();
    for (const Index seed : local_bests(grid, samples)) {
        if (flood.links[seed] == 0) {
            reach(seed, {seed, 0});
        }
        while (best_level < levels) {
            if (waiting[best_level].empty()) {
                ++best_level;
                continue;
            }
            const Index pixel = flood.order.emplace_back(waiting[best_level].back());
            waiting[best_level].pop_back();
            for (const Index next : {pixel - 1, pixel + 1, pixel - stride, pixel + stride}) {
                if (samples[next].is_valid() && flood.links[next] == 0) {
                    reach(next, {seed, Link::from(flood.links[pixel]).cycles +
                                           cycles_between(samples[pixel], samples[next])});
                }
            }
            if (flood.order.size() % 0x10000 == 0) {
                progress.report(static_cast<double>(flood.order.size()) / static_cast<double>(grid.image.size()));
            }
        }
    }
    return flood;
}

} // namespace phasor::unwrap
