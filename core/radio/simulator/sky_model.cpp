#include "core/radio/simulator/sky_model.hpp"

#include "core/base/error.hpp"
#include "core/base/random.hpp"

namespace phasor::radio {
namespace {

// These draw in a field one unit wide.

void add_field(SkyModel& sky, int count, Random& random) {
    for (int i = 0; i < count; ++i) {
        const double l = random.uniform(-0.48, 0.48);
        const double m = random.uniform(-0.48, 0.48);
        // Faint sources outnumber bright ones; the brightest is 1 Jy.
        sky.push_back({.l = l, .m = m, .flux = std::pow(1 + i / 6.0, -0.8)});
    }
}

void add_grid(SkyModel& sky, int count) {
    const auto per_side = static_cast<int>(std::lround(std::sqrt(count)));
    const double spacing = 0.875 / greater(per_side - 1, 1);
    const double middle = (per_side - 1) / 2.0;
    for (int row = 0; row < per_side; ++row) {
        for (int column = 0; column < per_side; ++column) {
            sky.push_back({.l = (column - middle) * spacing, .m = (row - middle) * spacing, .flux = 1});
        }
    }
}

/// A round Gaussian of a given surface brightness, which is 1 for 1 Jy over a width of 1/200.
Source blob(Complex<double> place, double width, double brightness) {
    return {
        .l = place.re, .m = place.im, .flux = brightness * std::pow(200 * width, 2), .major = width, .minor = width};
}

/// A core, and two jets that bend and swell into lobes.
void add_radio_galaxy(SkyModel& sky, Complex<double> core, Random& random) {
    constexpr int knots = 44;
    sky.push_back({.l = core.re, .m = core.im, .flux = 1.2});
    for (const double side : {0.0, 0.5}) {
        Complex<double> place = core;
        for (int knot = 1; knot <= knots; ++knot) {
            const double along = 1.0 * knot / knots;
            const double width = 0.004 + 0.05 * along * along * along;
            place += unit_phasor<double>(0.1 + side + 0.2 * along * along * along) * (0.004 + 0.005 * along);
            Complex<double> swirled = place;
            swirled += unit_phasor<double>(random.uniform()) * (0.55 * width * along);
            sky.push_back(blob(swirled, width * random.uniform(0.6, 1), 0.0011 / width * (1.1 - 0.7 * along) + 0.028));
        }
    }
}

/// A shell with a bright rim.
void add_supernova_remnant(SkyModel& sky, Complex<double> centre, double radius, Random& random) {
    constexpr int knots = 48;
    sky.push_back(blob(centre, 1.3 * radius, 0.035));
    for (int knot = 0; knot < knots; ++knot) {
        const double turn = 1.0 * knot / knots;
        Complex<double> place = centre;
        place += unit_phasor<double>(turn) * (radius * random.uniform(0.92, 1.04));
        sky.push_back(blob(place, radius * random.uniform(0.16, 0.3), 0.075 + 0.04 * std::cos(4 * pi * turn + 1)));
    }
}

} // namespace

std::vector<std::string> generated_sky_names() {
    return {"galaxy", "field", "grid"};
}

SkyModel generate_sky(std::string_view name, const SkyRecipe& recipe) {
    SkyModel sky;
    Random random(recipe.seed);
    if (name == "galaxy") {
        add_radio_galaxy(sky, {0.04, 0.05}, random);
        add_supernova_remnant(sky, {-0.27, -0.26}, 0.075, random);
        add_field(sky, recipe.sources, random);
    } else if (name == "field") {
        add_field(sky, recipe.sources, random);
    } else if (name == "grid") {
        add_grid(sky, recipe.sources);
    } else {
        throw UsageError("there is no sky called " + std::string(name));
    }
    for (Source& source : sky) {
        for (double* length : {&source.l, &source.m, &source.major, &source.minor}) {
            *length *= recipe.width;
        }
    }
    std::erase_if(sky, [](const Source& source) { return std::hypot(source.l, source.m) >= 1; });
    return sky;
}

} // namespace phasor::radio
