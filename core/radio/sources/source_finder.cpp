#include "core/radio/sources/source_finder.hpp"

#include "core/device/parallel.hpp"
#include "core/radio/sources/island_sources.hpp"

#include <algorithm>

namespace phasor::radio {
namespace {

/// An island's shore, in deviations. It is lower for a threshold that is less than twice this.
constexpr double shore_deviations = 2.5;

/// The highest first.
std::vector<Island> find_islands(const Raster& image, const LocalNoise& noise, const SourceSearch& search,
                                 Imager& imager) {
    std::vector<Component> bright =
        imager.brightest(image, static_cast<float>(greater(search.threshold * noise.least(), search.faintest)));
    std::erase_if(bright, [&](const Component& point) {
        return (search.takes_negatives ? std::abs(point.value) : point.value) <=
               search.threshold * noise.at(point.pixel);
    });
    std::ranges::sort(bright, {}, [](const Component& point) {
        return std::tuple(-std::abs(point.value), point.pixel.row, point.pixel.column);
    });

    IslandFinder finder(image, search.beam.widths(1).value_or(Beam{}).major);
    std::vector<Island> islands;
    for (auto point = bright.begin(); point != bright.end() && islands.size() < most_sources; ++point) {
        const float deviation = noise.at(point->pixel);
        const double shore = greater(lesser(shore_deviations, search.threshold / 2) * deviation, search.faintest / 2);
        if (auto island = finder.island_at(*point, deviation, static_cast<float>(shore))) {
            islands.push_back(*std::move(island));
        }
    }
    return islands;
}

/// One pixel may stand out where no source does, and a peak on the outermost pixels is the flank of something beyond.
bool is_worth_listing(const FoundSource& source, double threshold, Shape image) {
    constexpr double least_share_of_threshold = 0.8;
    const auto is_inside = [](double place, int pixels) { return place > 0.5 && place < pixels - 1.5; };
    return std::abs(source.fit.peak) >= least_share_of_threshold * threshold * source.noise &&
           is_inside(source.fit.centre.x, image.columns) && is_inside(source.fit.centre.y, image.rows);
}

} // namespace

std::vector<FoundSource> find_sources(const Raster& image, const LocalNoise& noise, const SourceSearch& search,
                                      Imager& imager, const Progress& progress) {
    const std::vector<Island> islands = find_islands(image, noise, search, imager);
    std::vector<std::vector<FoundSource>> on_each(islands.size());
    parallel_for(islands.size(), [&](std::size_t index) {
        progress.throw_if_cancelled();
        const Island& island = islands[index];
        const double least_peak = greater(search.threshold * island.noise, search.faintest);
        on_each[index] =
            (search.is_dirty ? main_lobes_on : sources_on)(island, {search.beam, island.noise, least_peak});
        for (FoundSource& source : on_each[index]) {
            source.flux *= island.sign;
            source.fit.peak *= island.sign;
        }
    });

    std::vector<FoundSource> sources;
    for (const std::vector<FoundSource>& some : on_each) {
        std::ranges::copy_if(some, std::back_inserter(sources), [&](const FoundSource& source) {
            return is_worth_listing(source, search.threshold, image.shape());
        });
    }
    std::ranges::sort(sources, {}, [](const FoundSource& source) {
        return std::tuple(-std::abs(source.fit.peak), source.fit.centre.y, source.fit.centre.x);
    });
    sources.resize(lesser(sources.size(), most_sources));
    return sources;
}

} // namespace phasor::radio
