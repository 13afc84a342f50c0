#include "core/image/sky_frame.hpp"

#include "core/base/portable.hpp"
#include "core/base/units.hpp"

#include <fmt/format.h>

#include <array>

namespace phasor {
namespace {

/// `period` is in the largest unit; the value wraps there after rounding.
std::string sexagesimal(double seconds, double resolution, long long period, std::array<const char*, 3> marks) {
    const int decimals = clamped(static_cast<int>(std::ceil(-std::log10(resolution) - 1e-6)), 0, 9);
    const long long per_second = std::llround(std::pow(10, decimals));
    const long long ticks = std::llround(seconds * static_cast<double>(per_second)) % (period * 3600 * per_second);
    const long long whole = ticks / per_second;
    std::string text = fmt::format("{}{}", whole / 3600, marks[0]);
    if (resolution < 3599) {
        text += fmt::format("{:02}{}", whole / 60 % 60, marks[1]);
    }
    if (resolution < 59.9) {
        const std::string fraction = decimals > 0 ? fmt::format(".{:0{}}", ticks % per_second, decimals) : "";
        text += fmt::format("{:02}{}{}", whole % 60, fraction, marks[2]);
    }
    return text;
}

} // namespace

Direction direction_of(SkyPosition position, SkyPosition centre) {
    const double east = position.right_ascension - centre.right_ascension;
    const double north = position.declination - centre.declination;
    // Written with differences, which keeps microarcsecond fields exact.
    const double sag = 2 * std::pow(std::sin(east / 2), 2) * std::cos(position.declination);
    return {std::cos(position.declination) * std::sin(east), std::sin(north) + sag * std::sin(centre.declination),
            std::cos(north) - sag * std::cos(centre.declination)};
}

std::optional<SkyPosition> SkyFrame::to_sky(ImagePoint point) const {
    const double l = (reference.x - point.x) * cell;
    const double m = (point.y - reference.y) * cell;
    if (l * l + m * m > 1) {
        return std::nullopt;
    }
    const double n = std::sqrt(1 - l * l - m * m);
    const double to_pole = m * std::cos(centre.declination) + n * std::sin(centre.declination);
    const double to_equator = n * std::cos(centre.declination) - m * std::sin(centre.declination);
    return SkyPosition{centre.right_ascension + std::atan2(l, to_equator),
                       std::atan2(to_pole, std::hypot(l, to_equator))};
}

std::optional<ImagePoint> SkyFrame::to_image(SkyPosition position) const {
    const Direction direction = direction_of(position, centre);
    if (direction.n < 0) {
        return std::nullopt;
    }
    return ImagePoint{reference.x - direction.l / cell, reference.y + direction.m / cell};
}

std::string format_right_ascension(double angle, double resolution) {
    constexpr double second = 15 * arcsecond;
    const double positive = angle - 2 * pi * std::floor(angle / (2 * pi));
    return sexagesimal(positive / second, resolution / second, 24, {"h", "m", "s"});
}

std::string format_declination(double angle, double resolution) {
    return (angle < -resolution / 100 ? "−" : "+") +
           sexagesimal(std::abs(angle) / arcsecond, resolution / arcsecond, 360, {"°", "′", "″"});
}

} // namespace phasor
