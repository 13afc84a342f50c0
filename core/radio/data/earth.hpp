#pragma once

// The Earth's shape (WGS 84) and rotation.

#include <array>
#include <cmath>
#include <optional>
#include <vector>

namespace phasor::radio {

inline constexpr double equatorial_radius = 6378137;
inline constexpr double squared_axis_ratio = 0.9933056200098587;

inline constexpr double seconds_per_day = 86400;
inline constexpr double julian_date_of_mjd_zero = 2400000.5;
inline constexpr double j2000_mjd = 51544.5; ///< noon on 1 January 2000
inline constexpr double earth_turns_per_day = 1.00273781191135448;
inline constexpr double earth_turns_at_j2000 = 0.7790572732640;

/// Radians and metres.
struct GeodeticPlace {
    double longitude = 0;
    double latitude = 0;
    double height = 0;
};

/// Earth-centred X, Y and Z, in metres.
inline std::array<double, 3> geocentric(GeodeticPlace place) {
    const double sine = std::sin(place.latitude);
    const double normal = equatorial_radius / std::sqrt(1 - (1 - squared_axis_ratio) * sine * sine);
    const double from_axis = (normal + place.height) * std::cos(place.latitude);
    return {from_axis * std::cos(place.longitude), from_axis * std::sin(place.longitude),
            (normal * squared_axis_ratio + place.height) * sine};
}

/// Whether an Earth-centred position lies on the ground. Local positions and spacecraft do not.
inline bool is_on_earth(const std::array<double, 3>& position) {
    constexpr double mean_radius = 6.37e6;
    constexpr double leeway = 3e4;
    return std::abs(std::hypot(position[0], position[1], position[2]) - mean_radius) < leeway;
}

inline std::array<double, 3> middle_of(const std::vector<std::array<double, 3>>& positions) {
    std::array<double, 3> middle{};
    for (const auto& position : positions) {
        for (std::size_t axis = 0; axis < middle.size(); ++axis) {
            middle[axis] += position[axis] / static_cast<double>(positions.size());
        }
    }
    return middle;
}

/// The middle of the stations that are on the ground. For an array so wide that this lies deep inside, the first one.
inline std::optional<std::array<double, 3>> site_of(std::vector<std::array<double, 3>> stations) {
    std::erase_if(stations, [](const auto& station) { return !is_on_earth(station); });
    if (stations.empty()) {
        return std::nullopt;
    }
    const std::array middle = middle_of(stations);
    return is_on_earth(middle) ? middle : stations.front();
}

} // namespace phasor::radio
