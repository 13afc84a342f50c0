#include "core/image/frame.hpp"

#include "core/base/portable.hpp"
#include "core/base/units.hpp"

#include <fmt/format.h>

namespace phasor {

std::optional<ImagePoint> carried(ImagePoint point, const Frame& from, const Frame& to) {
    if (from.index() != to.index()) {
        return std::nullopt;
    }
    if (const auto* sky = std::get_if<SkyFrame>(&from)) {
        const auto position = sky->to_sky(point);
        return position ? std::get<SkyFrame>(to).to_image(*position) : std::nullopt;
    }
    const auto& before = std::get<PlainFrame>(from);
    const auto& after = std::get<PlainFrame>(to);
    if (before.x.unit != after.x.unit || before.y.unit != after.y.unit) {
        return std::nullopt;
    }
    return ImagePoint{after.x.pixel(before.x.at(point.x)), after.y.pixel(before.y.at(point.y))};
}

double pixel_width(const Frame& frame) {
    const auto* sky = std::get_if<SkyFrame>(&frame);
    return sky != nullptr ? sky->cell : std::get<PlainFrame>(frame).x.step;
}

int PlainAxis::decimals() const {
    return greater(2, 1 - static_cast<int>(std::floor(std::log10(std::abs(step)))));
}

std::optional<std::string> format_position(const Frame& frame, ImagePoint point) {
    if (const auto* plain = std::get_if<PlainFrame>(&frame)) {
        if (plain->map && plain->map->control_points.empty() && plain->x.unit == PlainFrame().x.unit) {
            const auto& to_map = plain->map->transform;
            return fmt::format("map {:.9g}, {:.9g}",
                               to_map[0] + to_map[1] * (point.x + 0.5) + to_map[2] * (point.y + 0.5),
                               to_map[3] + to_map[4] * (point.x + 0.5) + to_map[5] * (point.y + 0.5));
        }
        const auto along = [](const PlainAxis& axis, double pixel) {
            return axis.unit == PlainFrame().x.unit
                       ? ""
                       : fmt::format("{:.{}f} {}", axis.at(pixel), axis.decimals(), axis.unit);
        };
        return along(plain->x, point.x) + "  " + along(plain->y, point.y);
    }
    const auto position = std::get<SkyFrame>(frame).to_sky(point);
    if (!position) {
        return std::nullopt;
    }
    const double resolution = std::min(pixel_width(frame) / 2, arcsecond);
    return format_right_ascension(position->right_ascension, resolution) + "  " +
           format_declination(position->declination, resolution);
}

} // namespace phasor
