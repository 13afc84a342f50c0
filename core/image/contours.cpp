#include "core/image/contours.hpp"

namespace phasor {

std::vector<Segment> contours(std::span<const float> pixels, Shape shape, std::initializer_list<double> levels) {
    constexpr std::array<Pixel, 5> corners{{{0, 0}, {0, 1}, {1, 1}, {1, 0}, {0, 0}}};
    const Shape squares{shape.rows - 1, shape.columns - 1};
    std::vector<Segment> segments;
    for (const double level : levels) {
        for (std::size_t square = 0; square < squares.size(); ++square) {
            const Pixel first = squares.pixel(square);
            const auto above = [&](Pixel corner) {
                return pixels[shape.index(first.row + corner.row, first.column + corner.column)] - level;
            };
            Segment segment;
            int crossings = 0;
            for (std::size_t side = 0; side < 4; ++side) {
                const Pixel from = corners[side];
                const Pixel to = corners[side + 1];
                if ((above(from) > 0) != (above(to) > 0)) {
                    const double share = above(from) / (above(from) - above(to));
                    segment[crossings % 2] = {first.column + std::lerp(from.column, to.column, share),
                                              first.row + std::lerp(from.row, to.row, share)};
                    if (++crossings % 2 == 0) {
                        segments.push_back(segment);
                    }
                }
            }
        }
    }
    return segments;
}

} // namespace phasor
