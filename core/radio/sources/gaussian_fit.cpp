#include "core/radio/sources/gaussian_fit.hpp"

#include "core/base/least_squares.hpp"

#include <algorithm>
#include <array>
#include <numeric>
#include <utility>

namespace phasor::radio {
namespace {

/// One step of Levenberg and Marquardt.
Gaussians stepped(std::span<const Component> pixels, Gaussians sum, double damping) {
    std::vector<double*> unknowns;
    std::vector<Column> slopes;
    for (Gaussian& part : sum) {
        const std::array values{&part.peak,     &part.centre.x, &part.centre.y,
                                &part.shape.xx, &part.shape.xy, &part.shape.yy};
        const std::size_t first = unknowns.size();
        unknowns.insert(unknowns.end(), values.begin(), values.begin() + (part.has_free_shape ? 6 : 3));
        slopes.resize(unknowns.size());
        const auto [xx, xy, yy] = part.shape;
        for (const Component& point : pixels) {
            const double dx = point.pixel.column - part.centre.x;
            const double dy = point.pixel.row - part.centre.y;
            const double height = part.at(point.pixel);
            const std::array factors{
                1 / part.peak, 2 * (xx * dx + xy * dy), 2 * (xy * dx + yy * dy), -dx * dx, -2 * dx * dy, -dy * dy};
            for (std::size_t unknown = first; unknown < unknowns.size(); ++unknown) {
                slopes[unknown].push_back(height * factors[unknown - first]);
            }
        }
    }
    Column misses;
    for (const auto& [pixel, value] : pixels) {
        misses.push_back(value - height_at(sum, pixel));
    }
    misses.resize(pixels.size() + unknowns.size());
    for (std::size_t unknown = 0; unknown < unknowns.size(); ++unknown) {
        Column& slope = slopes[unknown];
        const double size = std::sqrt(std::inner_product(slope.begin(), slope.end(), slope.begin(), 0.0));
        slope.resize(misses.size());
        slope[pixels.size() + unknown] = damping * size + 1e-12 * sum.front().peak;
    }
    const Column step = solve_least_squares(std::move(slopes), {misses}).front();
    for (std::size_t unknown = 0; unknown < unknowns.size(); ++unknown) {
        *unknowns[unknown] += step[unknown];
    }
    return sum;
}

} // namespace

double height_at(const Gaussians& sum, Pixel pixel) {
    double height = 0;
    for (const Gaussian& part : sum) {
        height += part.at(pixel);
    }
    return height;
}

double misfit(std::span<const Component> pixels, const Gaussians& sum) {
    if (!std::ranges::all_of(sum, [](const Gaussian& part) { return part.peak > 0 && part.shape.widths(1); })) {
        return HUGE_VAL;
    }
    double squares = 0;
    for (const auto& [pixel, value] : pixels) {
        squares += std::pow(value - height_at(sum, pixel), 2);
    }
    return squares;
}

Gaussians fit_gaussians(std::span<const Component> pixels, Gaussians guess) {
    double least = misfit(pixels, guess);
    double damping = 0.01;
    for (int attempt = 0; attempt < 40 && damping < 100; ++attempt) {
        const Gaussians trial = stepped(pixels, guess, damping);
        const double found = misfit(pixels, trial);
        damping *= found < least ? 0.3 : 5;
        if (found < least) {
            guess = trial;
            if (found > std::exchange(least, found) * (1 - 1e-5)) {
                break;
            }
        }
    }
    return guess;
}

} // namespace phasor::radio
