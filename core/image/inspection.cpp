#include "core/image/inspection.hpp"

namespace phasor {

std::optional<Place> place_on(const Layer& layer, const std::optional<Pick>& pick) {
    if (!pick || !layer.raster) {
        return std::nullopt;
    }
    const auto pixel_of = [&, frame = pick->frame](ImagePoint point) -> std::optional<Pixel> {
        const Shape shape = layer.raster->shape();
        const auto there = carried(point, frame, layer.frame);
        const auto within = [](double place, int pixels) { return place > -0.5 && place < pixels - 0.5; };
        if (!there || !within(there->x, shape.columns) || !within(there->y, shape.rows)) {
            return std::nullopt;
        }
        return Pixel{static_cast<int>(std::lround(there->y)), static_cast<int>(std::lround(there->x))};
    };
    const auto start = pixel_of(pick->start);
    return start ? std::optional(Place{*start, pick->end ? pixel_of(*pick->end) : std::nullopt}) : std::nullopt;
}

std::vector<Pixel> pixels_between(Pixel from, Pixel to) {
    const int steps = greater(std::abs(to.row - from.row), std::abs(to.column - from.column));
    std::vector<Pixel> pixels;
    for (int step = 0; step <= steps; ++step) {
        const auto between = [&](int a, int b) {
            return static_cast<int>(std::lround(std::lerp(a, b, 1.0 * step / greater(steps, 1))));
        };
        pixels.push_back({between(from.row, to.row), between(from.column, to.column)});
    }
    return pixels;
}

Pick pick_at(const Layer& layer, const Place& place) {
    const auto point = [](Pixel pixel) { return ImagePoint{1.0 * pixel.column, 1.0 * pixel.row}; };
    return {layer.frame, point(place.start), place.end ? std::optional(point(*place.end)) : std::nullopt};
}

} // namespace phasor
