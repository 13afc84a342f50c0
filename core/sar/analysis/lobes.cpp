#include "core/sar/analysis/lobes.hpp"

#include "core/base/decibels.hpp"
#include "core/sar/model/peak_search.hpp"

#include <algorithm>
#include <array>
#include <numeric>

namespace phasor::sar {
namespace {

bool holds(const Chip& chip, Point place) {
    return place.row >= 0 && place.column >= 0 && place.row < chip.shape().rows && place.column < chip.shape().columns;
}

/// The main lobe as an ellipse through its nulls, which squint can turn and stretch.
struct MainLobe {
    Point peak;
    // Two conjugate radii. Side lobes lie along another such pair.
    Point along_row{0, 1};
    Point across{1, 0};

    [[nodiscard]] Point radius(double angle) const { return along_row * std::cos(angle) + across * std::sin(angle); }
    [[nodiscard]] double angle_of(Point line) const {
        const double sine = line.row / across.row;
        return std::atan2(sine, (line.column - across.column * sine) / along_row.column);
    }
};

/// Newton's method on the logarithm of the power, whose curvature also gives the ellipse.
MainLobe fit_main_lobe(const Chip& chip) {
    constexpr double h = 0.2;
    constexpr double settled = 1e-3;
    constexpr int most_rounds = 20;
    constexpr double sinc_curvature = 2 * pi * pi / 3; // where its nulls are 1 from the peak
    const Pixel middle{chip.shape().rows / 2, chip.shape().columns / 2};
    MainLobe lobe{{static_cast<double>(middle.row), static_cast<double>(middle.column)}};
    for (int round = 0; round < most_rounds; ++round) {
        const auto level = [&](int y, int x) {
            return std::log(chip.power(lobe.peak.row + y * h, lobe.peak.column + x * h));
        };
        const Point rise{(level(1, 0) - level(-1, 0)) / (2 * h), (level(0, 1) - level(0, -1)) / (2 * h)};
        const double yy = (2 * level(0, 0) - level(1, 0) - level(-1, 0)) / (h * h);
        const double xx = (2 * level(0, 0) - level(0, 1) - level(0, -1)) / (h * h);
        const double xy = (level(1, -1) + level(-1, 1) - level(1, 1) - level(-1, -1)) / (4 * h * h);
        const double determinant = xx * yy - xy * xy;
        if (!std::isfinite(determinant) || xx <= 0 || determinant <= 0) {
            break;
        }
        lobe.along_row = {0, std::sqrt(sinc_curvature / xx)};
        lobe.across = Point{1, -xy / xx} * std::sqrt(sinc_curvature * xx / determinant);
        const Point step =
            Point{xx * rise.row - xy * rise.column, yy * rise.column - xy * rise.row} * (1 / determinant);
        const double length = std::hypot(step.row, step.column);
        const Point next = lobe.peak + step * (1 / greater(2 * length, 1.0)); // half a pixel at most
        if (!holds(chip, next)) {
            break;
        }
        lobe.peak = next;
        if (length < settled) {
            break;
        }
    }
    return lobe;
}

/// Of the side lobes along a line, given as the step to its first null. A window's main lobe may cover the first.
double energy_along(const Chip& chip, Point peak, Point to_null) {
    double sum = 0;
    for (int lobe = 2; lobe <= counted_side_lobes; ++lobe) {
        for (const double distance : {lobe + 0.25, lobe + 0.75, -lobe - 0.25, -lobe - 0.75}) {
            sum += power_in(chip, peak + to_null * distance);
        }
    }
    return sum;
}

/// The angles of the lines of side lobes in range and in azimuth, if they stand out of the clutter.
std::optional<std::array<double, 2>> side_lobe_angles(const Chip& chip, const MainLobe& lobe) {
    constexpr double step = pi / 32;
    constexpr double least_prominence = 2; // over the lines between
    const auto energy = [&](double angle) { return energy_along(chip, lobe.peak, lobe.radius(angle)); };
    const auto both = [&](double angle) { return energy(angle) + energy(angle + pi / 2); };
    const double best = highest_between(0, pi / 2 - step / 2, step, both);
    if (both(best) <= least_prominence * both(best + pi / 4)) {
        return std::nullopt;
    }
    std::array angles{best, best + pi / 2};
    for (double& angle : angles) {
        angle = best_between(angle - step, angle + step, 1e-3, energy);
    }
    // The product of the two slopes is the squared tangent of the squint, whatever the pixels' shape.
    const Point first = lobe.radius(angles[0]);
    const Point second = lobe.radius(angles[1]);
    if (std::abs(first.row * second.column) > std::abs(first.column * second.row)) {
        std::swap(angles[0], angles[1]);
    }
    return angles;
}

/// Steps to the first null in range and in azimuth. With squint, side lobes leave the grid, and a cut along it would
/// miss them. Where none can be seen, the range line is taken to have the slope `shear`.
std::array<Point, 2> side_lobe_lines(const Chip& chip, const MainLobe& lobe, double shear) {
    constexpr double least_gain = 1.02; // over a cut along the grid
    constexpr double least_turn = 0.1;  // radians from the grid, for a line that is not seen
    const auto found = side_lobe_angles(chip, lobe);
    const double expected = lobe.angle_of({shear, 1});
    const std::array angles = found.value_or(std::array{expected, expected + pi / 2});
    const std::array on_grid{lobe.along_row, Point{lobe.radius(lobe.angle_of({1, 0})).row, 0}};
    std::array<Point, 2> lines;
    for (int index = 0; index < 2; ++index) {
        const Point line = lobe.radius(angles[index]);
        const bool leaves_grid =
            found ? energy_along(chip, lobe.peak, line) > least_gain * energy_along(chip, lobe.peak, on_grid[index])
                  : std::abs(std::remainder(angles[index] - lobe.angle_of(on_grid[index]), pi)) > least_turn;
        lines[index] = leaves_grid ? line : on_grid[index];
    }
    return lines;
}

/// One side of a cut from the peak outward: the main lobe, and then the side lobes as far as the chip has them.
struct Side {
    std::vector<double> powers;
    int null = 0; ///< zero if there is none

    Side(const Chip& chip, Point peak, Point step) : powers{power_in(chip, peak)} {
        for (int index = 1; (null == 0 || index <= last_counted()) && holds(chip, peak + step * index); ++index) {
            powers.push_back(power_in(chip, peak + step * index));
            if (null == 0 && powers[index] > powers[index - 1] && powers[index - 1] < powers[0] / 2) {
                null = index - 1;
            }
        }
    }

    [[nodiscard]] int last_counted() const { return (counted_side_lobes + 1) * null; }

    /// In steps.
    [[nodiscard]] double half_width() const {
        const auto below = std::ranges::find_if(powers, [&](double power) { return power < powers[0] / 2; });
        return static_cast<double>(below - powers.begin()) - (powers[0] / 2 - *below) / (below[-1] - *below);
    }
};

/// `line` is about as long as the way to the first null. On the ground, it makes an angle with `axis` that has
/// `cosine`.
std::optional<LobeFigures> measure_cut(const Chip& chip, Point peak, Point line, double Point::* axis, double cosine) {
    const double step = greater(std::floor(std::abs(line.*axis) / 2), 1.0) / cut_oversampling;
    const Point unit = line * (1 / (line.*axis));
    const std::array sides{Side(chip, peak, unit * -step), Side(chip, peak, unit * step)};
    const double top = sides[0].powers[0];
    double main = top;
    double rest = 0;
    double highest = 0;
    bool is_cut_off = false;
    for (const Side& side : sides) {
        if (side.null == 0) {
            return std::nullopt;
        }
        const auto null = side.powers.begin() + side.null;
        main += std::reduce(side.powers.begin() + 1, null + 1);
        rest += std::reduce(null + 1, side.powers.end());
        highest = greater(highest, *std::max_element(null, side.powers.end()));
        is_cut_off = is_cut_off || std::ssize(side.powers) <= side.last_counted();
    }
    const double length = step / cosine;
    LobeFigures figures{.pslr_db = decibels(highest / top),
                        .islr_db = decibels(rest / main),
                        .width = (sides[0].half_width() + sides[1].half_width()) * length,
                        .main_lobe = {-sides[0].null * length, sides[1].null * length},
                        .slope = axis == &Point::row ? unit.column : unit.row,
                        .to_null = unit * (greater(sides[0].null, sides[1].null) * step),
                        .is_cut_off = is_cut_off};
    for (std::ptrdiff_t index = 1 - std::ssize(sides[0].powers); index < std::ssize(sides[1].powers); ++index) {
        figures.distances.push_back(static_cast<double>(index) * length);
        figures.levels_db.push_back(decibels(sides[index > 0 ? 1 : 0].powers[std::abs(index)] / top));
    }
    return figures;
}

} // namespace

double power_in(const Chip& chip, Point place) {
    return holds(chip, place) ? chip.power(place.row, place.column) : 0;
}

Lobes measure_lobes(const Chip& chip, double shear, std::optional<double> squint_cosine) {
    const MainLobe main = fit_main_lobe(chip);
    const auto [range, azimuth] = side_lobe_lines(chip, main, shear);
    const double tangent_squared = -range.row / range.column * azimuth.column / azimuth.row;
    const double cosine = squint_cosine.value_or(1 / std::sqrt(1 + greater(tangent_squared, 0.0)));
    Lobes lobes{main.peak, measure_cut(chip, main.peak, range, &Point::column, cosine),
                measure_cut(chip, main.peak, azimuth, &Point::row, cosine)};
    for (const Point to_null :
         {lobes.range ? lobes.range->to_null : range, lobes.azimuth ? lobes.azimuth->to_null : azimuth}) {
        const Point end = to_null * (counted_side_lobes + 1);
        lobes.reach = {greater(lobes.reach.row, std::abs(end.row)), greater(lobes.reach.column, std::abs(end.column))};
    }
    return lobes;
}

} // namespace phasor::sar
