#include "core/sar/analysis/point_target.hpp"

#include "core/base/decibels.hpp"
#include "core/device/parallel.hpp"
#include "core/sar/analysis/azimuth_chirp.hpp"
#include "core/sar/analysis/target_flaws.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

namespace phasor::sar {
namespace {

constexpr double faintest_db = 12; // below the brightest; side lobes lie lower
constexpr int least_half_chip = 4;

/// Works from the largest value of each block, so that the image itself stays where it is.
std::vector<Pixel> find_peaks(const Raster& image, int most, int chip) {
    constexpr int block = 16;
    const Shape blocks{divide_up(image.shape().rows, block), divide_up(image.shape().columns, block)};
    const std::vector<float> levels = image.read({.shape = blocks, .row_step = block, .column_step = block});
    const float brightest = std::accumulate(levels.begin(), levels.end(), -HUGE_VALF, greater<float>);
    std::vector<int> bright;
    for (int index = 0; index < std::ssize(levels); ++index) {
        if (levels[index] > brightest - faintest_db && levels[index] > silence_db) {
            bright.push_back(index);
        }
    }
    std::ranges::sort(bright, std::greater(), [&](int index) { return levels[index]; });

    std::vector<Pixel> peaks;
    for (auto index = bright.begin(); index != bright.end() && std::ssize(peaks) < most; ++index) {
        const Pixel corner{*index / blocks.columns * block, *index % blocks.columns * block};
        const Pixel peak = brightest_in(image, {corner, {block, block}});
        if (std::ranges::none_of(peaks, [&](Pixel other) {
                return greater(std::abs(other.row - peak.row), std::abs(other.column - peak.column)) < chip / 2;
            })) {
            peaks.push_back(peak);
        }
    }
    return peaks;
}

/// Around a pixel, as far as the image allows.
Region chip_region(Shape image, Pixel middle, Shape sides) {
    const Pixel half{std::min({sides.rows / 2, middle.row, image.rows - middle.row}),
                     std::min({sides.columns / 2, middle.column, image.columns - middle.column})};
    return {{middle.row - half.row, middle.column - half.column}, {2 * half.row, 2 * half.column}};
}

/// Doubles each side until it holds the side lobes.
Shape grown(Shape sides, Point reach, int largest) {
    const auto doubled = [largest](int side, double needed) {
        while (side < 2 * (needed + 1) && 2 * side <= largest) {
            side *= 2;
        }
        return side;
    };
    return {doubled(sides.rows, reach.row), doubled(sides.columns, reach.column)};
}

TargetResponse measure_in_chip(const Raster& image, Pixel brightest, const TargetSearch& search, Shape sides) {
    const Region region = chip_region(image.shape(), brightest, sides);
    const auto pixels = std::get<std::vector<Complex<float>>>(image.crop(region));
    const double chirp = search.azimuth_chirp ? *search.azimuth_chirp : find_azimuth_chirp(pixels, region.shape);
    const auto chip =
        std::make_shared<const Chip>(without_azimuth_chirp(pixels, region.shape, chirp, search.shear), region.shape);
    const Lobes lobes = measure_lobes(*chip, search.shear, search.squint_cosine);
    if (const Shape wider = grown(sides, lobes.reach, search.largest_chip);
        chip_region(image.shape(), brightest, wider) != region) {
        return measure_in_chip(image, brightest, search, wider);
    }
    if (!search.azimuth_chirp && chirp != 0 && lobes.range && lobes.range->slope != 0) {
        return measure_in_chip(
            image, brightest,
            {.azimuth_chirp = chirp, .largest_chip = search.largest_chip, .shear = lobes.range->slope}, sides);
    }
    return {.row = region.first.row + lobes.peak.row,
            .column = region.first.column + lobes.peak.column,
            .power_db = decibels(chip->power(lobes.peak.row, lobes.peak.column)),
            .range = lobes.range,
            .azimuth = lobes.azimuth,
            .flaw = flaw_of(*chip, pixels, lobes, search.rows_to_seam ? search.rows_to_seam(brightest) : HUGE_VAL),
            .chip = chip,
            .chip_corner = region.first};
}

} // namespace

Pixel brightest_in(const Raster& image, const Region& region) {
    std::vector<float> levels =
        image.read({region.shape, static_cast<double>(region.first.row), static_cast<double>(region.first.column)});
    std::ranges::replace_if(levels, [](float level) { return std::isnan(level); }, -HUGE_VALF);
    const Pixel place = region.shape.pixel(std::ranges::max_element(levels) - levels.begin());
    return {region.first.row + place.row, region.first.column + place.column};
}

std::string measuring_convention(std::optional<int> chip) {
    return fmt::format(
        "{0} x {0} chip{3}, {1}x oversampled; cuts along the side lobes; main lobe from null to null, and {2} "
        "peak-to-null distances of side lobes on each side",
        chip.value_or(usual_chip), cut_oversampling, counted_side_lobes,
        chip ? "" : " (doubled if side lobes need it)");
}

TargetResponse measure_target(const Raster& image, Pixel brightest, const TargetSearch& search) {
    const Shape sides{search.chip, search.chip};
    if (const Shape room = chip_region(image.shape(), brightest, sides).shape;
        lesser(room.rows, room.columns) < 2 * least_half_chip) {
        return {.row = static_cast<double>(brightest.row),
                .column = static_cast<double>(brightest.column),
                .power_db = image.values_at(std::span(&brightest, 1)).front(),
                .flaw = "at the image's edge"};
    }
    return measure_in_chip(image, brightest, search, sides);
}

std::vector<TargetResponse> measure_targets(const Raster& complex_image, const TargetSearch& search,
                                            const Progress* progress) {
    const std::vector<Pixel> peaks = find_peaks(complex_image, search.most, search.chip);
    std::vector<TargetResponse> targets(peaks.size());
    parallel_for(peaks.size(), [&](std::size_t index) {
        if (progress != nullptr) {
            progress->throw_if_cancelled();
        }
        targets[index] = measure_target(complex_image, peaks[index], search);
    });
    std::ranges::sort(targets, std::greater(), &TargetResponse::power_db);
    return targets;
}

} // namespace phasor::sar
