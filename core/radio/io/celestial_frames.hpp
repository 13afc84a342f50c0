#pragma once

// Images are in ICRS, FK5 (J2000) or FK4 (B1950). Files may give their phase centre in other frames.

#include "core/image/sky_frame.hpp"

#include <array>
#include <cstdint>

namespace phasor::radio {

struct CelestialFrame {
    enum class Kind : std::uint8_t { icrs, fk5, fk4, galactic, ecliptic, true_of_date, apparent };

    Kind kind = Kind::fk5;
    double year = 2000; ///< the equinox, or for the last two kinds the date

    /// As RADESYS, if images can be in this frame.
    [[nodiscard]] std::optional<std::string> image_system() const;
    [[nodiscard]] std::string name() const;
    /// Good to about 0.1 arcsec, except from FK4 at equinoxes far from 1950.
    [[nodiscard]] SkyPosition to_j2000(SkyPosition position) const;
    /// At a J2000 position, the angle from north through east to this frame's north.
    [[nodiscard]] double north_at(SkyPosition j2000) const;

    bool operator==(const CelestialFrame&) const = default;
};

double julian_year(double mjd);

std::array<double, 3> unit_vector(SkyPosition position);
/// Of a vector of any length.
SkyPosition position_of(const std::array<double, 3>& vector);

} // namespace phasor::radio
