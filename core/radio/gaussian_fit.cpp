#include "core/radio/gaussian_fit.hpp"

#include "core/base/least_squares.hpp"

#include <array>
#include <numeric>
#include <utility>

namespace phasor::radio {
namespace {

double misfit(std::span<const Component> pixels, const Gaussian& model) {
    double sum = 0;
    for (const auto& [pixel, value] : pixels) {
        sum +=
            std::pow(value - model.peak * model.shape.at(pixel.column - model.centre.x, pixel.row - model.centre.y), 2);
    }
    return model.peak > 0 && model.shape.widths(1) ? sum : HUGE_VAL;
}

/// One step of Levenberg and Marquardt.
Gaussian stepped(std::span<const Component> pixels, Gaussian model, std::size_t unknowns, double damping) {
    std::vector<Column> slopes(unknowns);
    Column misses;
    const auto [xx, xy, yy] = model.shape;
    for (const auto& [pixel, value] : pixels) {
        const double dx = pixel.column - model.centre.x;
        const double dy = pixel.row - model.centre.y;
        const double height = model.peak * model.shape.at(dx, dy);
        const std::array factors{
            1 / model.peak, 2 * (xx * dx + xy * dy), 2 * (xy * dx + yy * dy), -dx * dx, -2 * dx * dy, -dy * dy};
        for (std::size_t unknown = 0; unknown < unknowns; ++unknown) {
            slopes[unknown].push_back(height * factors[unknown]);
        }
        misses.push_back(value - height);
    }
    misses.resize(pixels.size() + unknowns);
    for (std::size_t unknown = 0; unknown < unknowns; ++unknown) {
        Column& slope = slopes[unknown];
        const double size = std::sqrt(std::inner_product(slope.begin(), slope.end(), slope.begin(), 0.0));
        slope.resize(misses.size());
        slope[pixels.size() + unknown] = damping * size + 1e-12 * model.peak;
    }
    const Column step = solve_least_squares(std::move(slopes), {misses}).front();
    const std::array values{&model.peak,     &model.centre.x, &model.centre.y,
                            &model.shape.xx, &model.shape.xy, &model.shape.yy};
    for (std::size_t unknown = 0; unknown < unknowns; ++unknown) {
        *values[unknown] += step[unknown];
    }
    return model;
}

} // namespace

Gaussian fit_gaussian(std::span<const Component> pixels, Gaussian guess, bool frees_shape) {
    double least = misfit(pixels, guess);
    double damping = 0.01;
    for (int attempt = 0; attempt < 40 && damping < 100; ++attempt) {
        const Gaussian trial = stepped(pixels, guess, frees_shape ? 6 : 3, damping);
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
