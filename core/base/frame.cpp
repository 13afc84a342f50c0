#include "core/base/frame.hpp"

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
    return ImagePoint{after.x.pixel(before.x.at(point.x)), after.y.pixel(before.y.at(point.y))};
}

double pixel_width(const Frame& frame) {
    const auto* sky = std::get_if<SkyFrame>(&frame);
    return sky != nullptr ? sky->cell : std::get<PlainFrame>(frame).x.step;
}

std::optional<std::string> format_position(const Frame& frame, ImagePoint point) {
    if (const auto* plain = std::get_if<PlainFrame>(&frame)) {
        return fmt::format("{:.2f} {}  {:.2f} {}", plain->x.at(point.x), plain->x.unit, plain->y.at(point.y),
                           plain->y.unit);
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
