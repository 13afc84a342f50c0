#include "core/radio/io/celestial_frames.hpp"

#include "core/base/portable.hpp"
#include "core/base/units.hpp"
#include "core/radio/data/earth.hpp"

#include <fmt/format.h>

namespace phasor::radio {
namespace {

using Vector = std::array<double, 3>;
enum Axis : std::uint8_t { x_axis, y_axis, z_axis };

/// Anticlockwise, as seen from the tip of the axis.
Vector turned(Vector vector, Axis axis, double angle) {
    double& first = vector[(axis + 1) % 3];
    double& second = vector[(axis + 2) % 3];
    const double old_first = first;
    first = old_first * std::cos(angle) - second * std::sin(angle);
    second = old_first * std::sin(angle) + second * std::cos(angle);
    return vector;
}

Vector minus(const Vector& a, const Vector& b) {
    return {a[0] - b[0], a[1] - b[1], a[2] - b[2]};
}

double centuries(double year) {
    return (year - 2000) / 100;
}

double obliquity(double year) {
    return (84381.448 - 46.815 * centuries(year)) * arcsecond;
}

/// The IAU 1976 precession from J2000 to a year.
struct Precession {
    explicit Precession(double year) {
        const double t = centuries(year);
        zeta = t * (2306.2181 + t * (0.30188 + t * 0.017998)) * arcsecond;
        theta = t * (2004.3109 - t * (0.42665 + t * 0.041833)) * arcsecond;
        z = t * (2306.2181 + t * (1.09468 + t * 0.018203)) * arcsecond;
    }

    [[nodiscard]] Vector applied(const Vector& vector) const {
        return turned(turned(turned(vector, z_axis, zeta), y_axis, -theta), z_axis, z);
    }
    [[nodiscard]] Vector undone(const Vector& vector) const {
        return turned(turned(turned(vector, z_axis, -z), y_axis, theta), z_axis, -zeta);
    }

    double zeta;
    double theta;
    double z;
};

/// The mean angles of the Moon's and the Sun's motion.
struct Orbits {
    explicit Orbits(double year)
        : node((125.04452 - 1934.136261 * centuries(year)) * degree),
          sun((280.46646 + 36000.76983 * centuries(year)) * degree),
          moon((218.3165 + 481267.8813 * centuries(year)) * degree),
          sun_anomaly((357.52911 + 35999.05029 * centuries(year)) * degree),
          moon_anomaly((134.96298 + 477198.867398 * centuries(year)) * degree) {}

    double node;
    double sun;
    double moon;
    double sun_anomaly;
    double moon_anomaly;
};

/// With the nine largest terms of the IAU 1980 series.
Vector without_nutation(const Vector& vector, double year) {
    struct Term {
        double angle;
        double longitude; ///< arcsec
        double obliquity;
    };
    const auto [node, sun, moon, sun_anomaly, moon_anomaly] = Orbits(year);
    double longitude = 0;
    double tilt = 0;
    for (const Term& term : {Term{node, -17.1996, 9.2025},
                             {2 * sun, -1.3187, 0.5736},
                             {2 * moon, -0.2274, 0.0977},
                             {2 * node, 0.2062, -0.0895},
                             {sun_anomaly, 0.1426, 0.0054},
                             {moon_anomaly, 0.0712, -0.0007},
                             {2 * sun + sun_anomaly, -0.0517, 0.0224},
                             {2 * moon - node, -0.0386, 0.02},
                             {2 * moon + moon_anomaly, -0.0301, 0.0129}}) {
        longitude += term.longitude * std::sin(term.angle) * arcsecond;
        tilt += term.obliquity * std::cos(term.angle) * arcsecond;
    }
    const Vector ecliptic = turned(vector, x_axis, -obliquity(year) - tilt);
    return turned(turned(ecliptic, z_axis, -longitude), x_axis, obliquity(year));
}

/// Over the speed of light, on the mean equator of the date.
Vector earth_velocity(double year) {
    constexpr double mean_speed = 20.49552 * arcsecond;
    constexpr double eccentricity = 0.016709;
    const Orbits orbits(year);
    const double sun = orbits.sun + 2 * eccentricity * std::sin(orbits.sun_anomaly);
    const double perigee = orbits.sun - orbits.sun_anomaly;
    return turned({mean_speed * (std::sin(sun) + eccentricity * std::sin(perigee)),
                   -mean_speed * (std::cos(sun) + eccentricity * std::cos(perigee)), 0},
                  x_axis, obliquity(year));
}

Vector from_b1950(const Vector& vector) {
    constexpr Vector elliptic_aberration{-1.62557e-6, -0.31919e-6, -0.13843e-6};
    constexpr double zeta = 1153.3675 * arcsecond; // with the correction of FK4's equinox
    constexpr double theta = 1002.2611 * arcsecond;
    constexpr double z = 1153.0407 * arcsecond;
    return turned(turned(turned(minus(vector, elliptic_aberration), z_axis, zeta), y_axis, -theta), z_axis, z);
}

Vector from_galactic(const Vector& vector) {
    constexpr SkyPosition pole{192.8594812 * degree, 27.1282512 * degree};
    constexpr double longitude_of_north = 122.9319186 * degree;
    const Vector tilted = turned(turned(vector, z_axis, pi - longitude_of_north), y_axis, pi / 2 - pole.declination);
    return turned(tilted, z_axis, pole.right_ascension);
}

Vector in_j2000(const Vector& vector, CelestialFrame frame) {
    using enum CelestialFrame::Kind;
    const Precession precession(frame.year);
    switch (frame.kind) {
    case icrs: break;
    case fk5: return precession.undone(vector);
    case fk4: return from_b1950(Precession(1950).applied(precession.undone(vector)));
    case galactic: return from_galactic(vector);
    case ecliptic: return precession.undone(turned(vector, x_axis, obliquity(frame.year)));
    case true_of_date: return precession.undone(without_nutation(vector, frame.year));
    case apparent: return precession.undone(minus(without_nutation(vector, frame.year), earth_velocity(frame.year)));
    }
    return vector;
}

} // namespace

std::optional<std::string> CelestialFrame::image_system() const {
    if (kind == Kind::icrs) {
        return "ICRS";
    }
    if (kind == Kind::fk5 && year == 2000) {
        return "FK5";
    }
    if (kind == Kind::fk4 && year == 1950) {
        return "FK4";
    }
    return std::nullopt;
}

std::string CelestialFrame::name() const {
    switch (kind) {
    case Kind::icrs: return "ICRS";
    case Kind::fk5: return fmt::format("J{:.6g}", year);
    case Kind::fk4: return fmt::format("B{:.6g}", year);
    case Kind::galactic: return "galactic";
    case Kind::ecliptic: return "ecliptic";
    case Kind::true_of_date: return "true equatorial";
    case Kind::apparent: break;
    }
    return "apparent";
}

SkyPosition CelestialFrame::to_j2000(SkyPosition position) const {
    return position_of(in_j2000(unit_vector(position), *this));
}

double CelestialFrame::north_at(SkyPosition j2000) const {
    const Direction pole = direction_of(to_j2000({0, pi / 2}), j2000);
    return std::atan2(pole.l, pole.m);
}

double julian_year(double mjd) {
    return 2000 + (mjd - j2000_mjd) / 365.25;
}

Vector unit_vector(SkyPosition position) {
    const auto [longitude, latitude] = position;
    return {std::cos(latitude) * std::cos(longitude), std::cos(latitude) * std::sin(longitude), std::sin(latitude)};
}

SkyPosition position_of(const Vector& vector) {
    const double longitude = std::atan2(vector[1], vector[0]);
    return {longitude < 0 ? longitude + 2 * pi : longitude, std::atan2(vector[2], std::hypot(vector[0], vector[1]))};
}

} // namespace phasor::radio
