#include "core/sar/analysis/spectral_gap.hpp"

#include <algorithm>
#include <array>
#include <numeric>

namespace phasor::sar {
namespace {

constexpr int longest_step = 6;   // bins from one row to the next
constexpr float step_cost = 2e-3; // times its square, in the mean power of a bin; it keeps an idle path straight

/// The power about each bin, over the mean. It is least in the middle of a gap.
std::vector<float> smoothed_power(const std::vector<Complex<float>>& spectrum, Shape shape) {
    constexpr std::array weights{0.01F, 0.05F, 0.24F, 0.4F, 0.24F, 0.05F, 0.01F};
    constexpr int reach = weights.size() / 2;
    std::vector<float> powers(shape.size());
    for (std::size_t index = 0; index < powers.size(); ++index) {
        const auto [row, column] = shape.pixel(index);
        for (int offset = -reach; offset <= reach; ++offset) {
            powers[index] += weights[offset + reach] *
                             spectrum[shape.index(row, (column + offset + shape.columns) % shape.columns)].norm();
        }
    }
    const double mean = std::accumulate(powers.begin(), powers.end(), 0.0) / static_cast<double>(powers.size());
    std::ranges::transform(powers, powers.begin(), [&](float power) { return mean > 0 ? power / mean : 0; });
    return powers;
}

} // namespace

std::vector<int> spectral_gap(const std::vector<Complex<float>>& spectrum, Shape shape) {
    std::vector<float> costs = smoothed_power(spectrum, shape);
    double straight = 0;
    for (int row = 0; row < shape.rows; ++row) {
        straight += costs[shape.index(row, 0)];
    }

    // Each cost becomes that of the cheapest path which ends there.
    std::vector<int> steps(shape.size());
    const int reach = lesser(longest_step, shape.columns / 8);
    for (std::size_t index = shape.columns; index < costs.size(); ++index) {
        const auto [row, column] = shape.pixel(index);
        float least = HUGE_VALF;
        for (int step = -reach; step <= reach; ++step) {
            const float cost = costs[shape.index(row - 1, (column - step + shape.columns) % shape.columns)] +
                               step_cost * static_cast<float>(step * step);
            if (cost < least) {
                least = cost;
                steps[index] = step;
            }
        }
        costs[index] += least;
    }

    constexpr double clearly = 2;
    constexpr double negligible = 2e-3; // for each row
    std::vector<int> gap(shape.rows);
    const auto last_row = costs.end() - shape.columns;
    const auto end = std::min_element(last_row, costs.end());
    if (straight <= clearly * *end + negligible * shape.rows) {
        return gap;
    }
    gap.back() = static_cast<int>(end - last_row);
    for (int row = shape.rows - 1; row > 0; --row) {
        gap[row - 1] = gap[row] - steps[shape.index(row, wrapped(gap[row] % shape.columns, shape.columns))];
    }
    return gap;
}

} // namespace phasor::sar
