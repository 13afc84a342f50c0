#include "core/unwrap/engine/profile.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace phasor::unwrap {
namespace {

std::vector<double> values_along(const HostArray& array, const std::vector<Pixel>& pixels) {
    if (array.linked) {
        return array.linked->values_at(pixels);
    }
    std::vector<double> values;
    std::ranges::transform(pixels, std::back_inserter(values), [&](Pixel pixel) {
        return array.numbers.data()[array.shape.index(pixel.row, pixel.column)];
    });
    return values;
}

/// Moves `truth` by the whole cycles that most of `found` is away from it.
void align(std::vector<double>& truth, const std::vector<double>& found) {
    std::vector<double> gaps(truth.size());
    std::ranges::transform(found, truth, gaps.begin(), std::minus());
    std::erase_if(gaps, [](double gap) { return std::isnan(gap); });
    std::ranges::sort(gaps);
    const double shift = gaps.empty() ? 0 : 2 * pi * std::rint(gaps[gaps.size() / 2] / (2 * pi));
    std::ranges::transform(truth, truth.begin(), [&](double value) { return value + shift; });
}

} // namespace

Inspection profile(const Layer& unwrapped, const Interferogram& input, const std::optional<Pick>& pick) {
    const Shape shape = input.phase.shape;
    const Place place = place_on(unwrapped, pick).value_or(Place{{shape.rows / 2, 0}});
    const Pixel from = place.end ? place.start : Pixel{place.start.row, 0};
    const Pixel to = place.end.value_or(Pixel{place.start.row, shape.columns - 1});
    const std::vector<Pixel> pixels = pixels_between(from, to);
    std::vector<double> distances;
    std::ranges::transform(pixels, std::back_inserter(distances),
                           [&](Pixel pixel) { return std::hypot(pixel.row - from.row, pixel.column - from.column); });

    Chart above{.title = fmt::format("Unwrapped, from {},{} to {},{}", from.row, from.column, to.row, to.column),
                .x_label = "distance (pixels)",
                .y_label = "rad",
                .series = {{"unwrapped", Series::Style::ghosted, distances, unwrapped.raster->values_at(pixels)}}};
    if (input.truth) {
        std::vector<double> truth = values_along(*input.truth, pixels);
        align(truth, above.series.front().y);
        above.series.push_back({"truth", Series::Style::dashed, distances, std::move(truth)});
    }
    Chart below{.title = "Wrapped",
                .x_label = above.x_label,
                .y_label = "rad",
                .series = {{"input", Series::Style::dots, distances, values_along(input.phase, pixels)}}};
    return {.subject = pick_at(unwrapped, {from, to}), .charts = {std::move(above), std::move(below)}};
}

} // namespace phasor::unwrap
