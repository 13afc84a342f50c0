#include "core/image/graticule.hpp"

#include "core/base/portable.hpp"
#include "core/base/units.hpp"
#include "core/base/value.hpp"

namespace phasor {
namespace {

/// The smallest round sexagesimal step of at least `seconds`.
double sexagesimal_step(double seconds, bool is_time) {
    if (seconds <= 1) {
        return round_step(seconds);
    }
    for (const double unit : {1, 60}) {
        for (const double count : {2, 5, 10, 15, 20, 30, 60}) {
            if (count * unit >= seconds) {
                return count * unit;
            }
        }
    }
    for (const double count : is_time ? std::vector<double>{2} : std::vector<double>{2, 5, 10, 15}) {
        if (count * 3600 >= seconds) {
            return count * 3600;
        }
    }
    return (is_time ? 3 : 30) * 3600;
}

struct SkyBox {
    Range right_ascension{HUGE_VAL, -HUGE_VAL};
    Range declination{HUGE_VAL, -HUGE_VAL};
};

void include(Range& range, double value) {
    range = {lesser(range.low, value), greater(range.high, value)};
}

SkyBox visible_sky(const SkyFrame& frame, ImagePoint low, ImagePoint high) {
    constexpr int steps = 24;
    SkyBox box;
    for (int i = 0; i <= steps; ++i) {
        for (int j = 0; j <= steps; ++j) {
            if (const auto position = frame.to_sky(
                    {std::lerp(low.x, high.x, 1.0 * i / steps), std::lerp(low.y, high.y, 1.0 * j / steps)})) {
                include(box.right_ascension, position->right_ascension);
                include(box.declination, position->declination);
            }
        }
    }
    for (const double pole : {-pi / 2, pi / 2}) {
        const auto point = frame.to_image({0, pole});
        if (point && point->x >= low.x && point->x <= high.x && point->y >= low.y && point->y <= high.y) {
            box.right_ascension = {0, 2 * pi};
            include(box.declination, pole);
        }
    }
    return box;
}

std::vector<std::vector<ImagePoint>> trace(const SkyFrame& frame, SkyPosition from, SkyPosition to) {
    constexpr int segments = 96;
    std::vector<std::vector<ImagePoint>> pieces(1);
    for (int i = 0; i <= segments; ++i) {
        const double along = 1.0 * i / segments;
        if (const auto point = frame.to_image({std::lerp(from.right_ascension, to.right_ascension, along),
                                               std::lerp(from.declination, to.declination, along)})) {
            pieces.back().push_back(*point);
        } else if (!pieces.back().empty()) {
            pieces.emplace_back();
        }
    }
    return pieces;
}

Range widened(Range range, double low_limit, double high_limit) {
    const double margin = (range.high - range.low) / 4;
    return {greater(range.low - margin, low_limit), lesser(range.high + margin, high_limit)};
}

} // namespace

std::vector<GridLine> graticule(const SkyFrame& frame, ImagePoint low, ImagePoint high, int lines_across) {
    const SkyBox box = visible_sky(frame, low, high);
    const double middle = (box.right_ascension.low + box.right_ascension.high) / 2;
    const Range around = widened(box.right_ascension, middle - pi, middle + pi);
    const Range up = widened(box.declination, -pi / 2, pi / 2);

    std::vector<GridLine> lines;
    for (const bool is_time : {true, false}) {
        const Range range = is_time ? box.right_ascension : box.declination;
        if (!(range.high - range.low > 1e-14)) {
            continue;
        }
        const double second = is_time ? 15 * arcsecond : arcsecond;
        const double step = sexagesimal_step((range.high - range.low) / lines_across / second, is_time) * second;
        for (auto index = static_cast<long long>(std::ceil(range.low / step));
             static_cast<double>(index) * step < range.high; ++index) {
            const double value = static_cast<double>(index) * step;
            if (is_time) {
                lines.push_back(
                    {true, format_right_ascension(value, step), trace(frame, {value, up.low}, {value, up.high})});
            } else if (std::abs(value) < pi / 2 - step / 2) {
                lines.push_back(
                    {false, format_declination(value, step), trace(frame, {around.low, value}, {around.high, value})});
            }
        }
    }
    return lines;
}

std::vector<GridLine> graticule(const PlainFrame& frame, ImagePoint low, ImagePoint high, int lines_across) {
    std::vector<GridLine> lines;
    for (const bool upright : {true, false}) {
        const PlainAxis& axis = upright ? frame.x : frame.y;
        const double from = axis.at(upright ? low.x : low.y);
        const double to = axis.at(upright ? high.x : high.y);
        const Range range{std::min(from, to), std::max(from, to)};
        const double step = round_step((range.high - range.low) / lines_across);
        for (int i = 0; i <= lines_across && (std::ceil(range.low / step) + i) * step <= range.high; ++i) {
            const double value = (std::ceil(range.low / step) + i) * step;
            const double pixel = axis.pixel(value);
            lines.push_back({upright,
                             format_quantity(value + 0.0, Dimension::none, 9),
                             {upright ? std::vector<ImagePoint>{{pixel, std::min(low.y, high.y) - 1},
                                                                {pixel, std::max(low.y, high.y) + 1}}
                                      : std::vector<ImagePoint>{{low.x - 1, pixel}, {high.x + 1, pixel}}}});
        }
    }
    return lines;
}

} // namespace phasor
