#include "core/sar/point_target.hpp"

#include "core/base/decibels.hpp"
#include "core/base/parallel.hpp"
#include "core/base/search.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <numeric>

namespace phasor::sar {
namespace {

constexpr int oversampling = 32;
constexpr int side_lobes = 10;
constexpr std::string_view cut_off = "side lobes cut off";
constexpr double faintest_db = 12; // below the brightest; side lobes lie lower

struct Point {
    double row;
    double column;
};

/// A line through a chip. Distances count pixels along the axis that it mostly follows.
struct Cut {
    const Chip& chip;
    Point through;
    bool along_range;
    double slope = 0;

    [[nodiscard]] Point point(double distance) const {
        return along_range ? Point{through.row + slope * distance, through.column + distance}
                           : Point{through.row + distance, through.column + slope * distance};
    }
    [[nodiscard]] double power(double distance) const {
        return chip.power(point(distance).row, point(distance).column);
    }
    [[nodiscard]] bool holds(double distance) const {
        const Point place = point(distance);
        return place.row >= 0 && place.column >= 0 && place.row < chip.shape().rows &&
               place.column < chip.shape().columns;
    }
};

/// One side of a cut from the peak outward: the main lobe, and then the side lobes as far as the chip has them.
struct Side {
    std::vector<double> powers;
    int null = 0; ///< zero if there is none

    Side(const Cut& cut, int direction) : powers{cut.power(0)} {
        for (int step = 1;
             (null == 0 || step <= (side_lobes + 1) * null) && cut.holds(1.0 * direction * step / oversampling);
             ++step) {
            powers.push_back(cut.power(1.0 * direction * step / oversampling));
            if (null == 0 && powers[step] > powers[step - 1] && powers[step - 1] < powers[0] / 2) {
                null = step - 1;
            }
        }
    }

    [[nodiscard]] double half_width() const {
        const auto below = std::ranges::find_if(powers, [&](double power) { return power < powers[0] / 2; });
        return (static_cast<double>(below - powers.begin()) - (powers[0] / 2 - *below) / (below[-1] - *below)) /
               oversampling;
    }
};

/// With squint, side lobes leave the grid, and a cut along it would miss them.
double slope_of_side_lobes(Cut cut, double null) {
    const auto energy = [&](double slope) {
        cut.slope = slope;
        double sum = 0;
        for (int lobe = 1; lobe <= side_lobes; ++lobe) {
            for (const double distance : {lobe + 0.25, lobe + 0.75, -lobe - 0.25, -lobe - 0.75}) {
                sum += cut.holds(distance * null) ? cut.power(distance * null) : 0;
            }
        }
        return sum;
    };
    constexpr double step = 0.05;
    const double on_grid = energy(0);
    double best = 0;
    double most = on_grid;
    for (int index = -20; index <= 20; ++index) {
        if (const double found = energy(index * step); found > most) {
            most = found;
            best = index * step;
        }
    }
    best = best_between(best - step, best + step, 1e-4, energy);
    return energy(best) > 1.02 * on_grid ? best : 0;
}

std::optional<LobeFigures> measure_lobes(Cut cut, std::string& flaw) {
    const char* axis = cut.along_range ? "range" : "azimuth";
    if (const Side trial(cut, 1); trial.null > 0) {
        cut.slope = slope_of_side_lobes(cut, 1.0 * trial.null / oversampling);
    }
    if (std::abs(cut.slope) > 0.97 && flaw.empty()) {
        flaw = fmt::format("side lobes too far off the grid in {}", axis);
    }
    const std::array sides{Side(cut, -1), Side(cut, 1)};
    const double peak = sides[0].powers[0];
    double main = peak;
    double rest = 0;
    double highest = 0;
    for (const Side& side : sides) {
        if (side.null == 0) {
            flaw = fmt::format("no null in {}", axis);
            return std::nullopt;
        }
        const auto null = side.powers.begin() + side.null;
        main += std::reduce(side.powers.begin() + 1, null + 1);
        rest += std::reduce(null + 1, side.powers.end());
        highest = greater(highest, *std::max_element(null, side.powers.end()));
        if (std::ssize(side.powers) <= (side_lobes + 1) * side.null && flaw.empty()) {
            flaw = fmt::format("{} in {}", cut_off, axis);
        }
    }
    LobeFigures figures{decibels(highest / peak),
                        decibels(rest / main),
                        sides[0].half_width() + sides[1].half_width(),
                        {-1.0 * sides[0].null / oversampling, 1.0 * sides[1].null / oversampling}};
    for (std::ptrdiff_t step = 1 - std::ssize(sides[0].powers); step < std::ssize(sides[1].powers); ++step) {
        figures.distances.push_back(static_cast<double>(step) / oversampling);
        figures.levels_db.push_back(decibels(sides[step > 0 ? 1 : 0].powers[std::abs(step)] / peak));
    }
    return figures;
}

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

} // namespace

Pixel brightest_in(const Raster& image, const Region& region) {
    std::vector<float> levels = image.read({region.shape, 1.0 * region.first.row, 1.0 * region.first.column});
    std::ranges::replace_if(levels, [](float level) { return std::isnan(level); }, -HUGE_VALF);
    const Pixel place = region.shape.pixel(std::ranges::max_element(levels) - levels.begin());
    return {region.first.row + place.row, region.first.column + place.column};
}

std::string measuring_convention(std::optional<int> chip) {
    return fmt::format(
        "{0} x {0} chip{3}, {1}x oversampled; cuts along the side lobes; main lobe from null to null, and {2} "
        "peak-to-null distances of side lobes on each side",
        chip.value_or(usual_chip), oversampling, side_lobes, chip ? "" : " (doubled if side lobes need it)");
}

TargetResponse measure_target(const Raster& image, Pixel brightest, const TargetSearch& search) {
    const Shape size = image.shape();
    const Pixel half{std::min({search.chip / 2, brightest.row, size.rows - brightest.row}),
                     std::min({search.chip / 2, brightest.column, size.columns - brightest.column})};
    TargetResponse target{1.0 * brightest.row, 1.0 * brightest.column,
                          image.values_at(std::span(&brightest, 1)).front()};
    if (lesser(half.row, half.column) < 4) {
        target.flaw = "at the image's edge";
        return target;
    }
    const Region region{{brightest.row - half.row, brightest.column - half.column}, {2 * half.row, 2 * half.column}};
    auto pixels = std::get<std::vector<Complex<float>>>(image.crop(region));
    for (int index = 0; index < std::ssize(pixels); ++index) {
        const int from_middle = index / region.shape.columns - half.row;
        pixels[index] = pixels[index] * unit_phasor<float>(-search.azimuth_chirp * from_middle * from_middle / 2);
    }
    target.chip = std::make_shared<const Chip>(pixels, region.shape);
    target.chip_corner = region.first;
    const Chip& chip = *target.chip;
    Point peak{1.0 * half.row, 1.0 * half.column};
    for (int round = 0; round < 6; ++round) {
        const Cut cut{chip, peak, round % 2 == 0};
        peak = cut.point(best_between(-0.7, 0.7, 1e-3, [&](double distance) { return cut.power(distance); }));
    }
    target.row = region.first.row + peak.row;
    target.column = region.first.column + peak.column;
    target.power_db = decibels(chip.power(peak.row, peak.column));
    target.range = measure_lobes({chip, peak, true}, target.flaw);
    target.azimuth = measure_lobes({chip, peak, false}, target.flaw);
    if (target.flaw.starts_with(cut_off) && 2 * search.chip <= search.largest_chip) {
        TargetSearch wider = search;
        wider.chip *= 2;
        return measure_target(image, brightest, wider);
    }
    return target;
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
