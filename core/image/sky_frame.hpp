#pragma once

#include <optional>
#include <string>

namespace phasor {

/// Radians.
struct SkyPosition {
    double right_ascension = 0;
    double declination = 0;
};

/// A place in an image. Whole numbers are the centres of pixels.
struct ImagePoint {
    double x = 0;
    double y = 0;
};

/// Direction cosines: l grows to the east, m to the north and n towards the frame's centre.
struct Direction {
    double l = 0;
    double m = 0;
    double n = 1;
};

Direction direction_of(SkyPosition position, SkyPosition centre);

/// The SIN projection, with east to the left and north toward higher rows.
struct SkyFrame {
    SkyPosition centre;
    ImagePoint reference; ///< where `centre` lies
    double cell = 0;
    std::string system; ///< FK5, FK4 or ICRS; empty if unknown

    /// Both are empty beyond the horizon.
    [[nodiscard]] std::optional<SkyPosition> to_sky(ImagePoint point) const;
    [[nodiscard]] std::optional<ImagePoint> to_image(SkyPosition position) const;
};

/// Sexagesimal, with the fields and decimals that tell angles `resolution` apart.
std::string format_right_ascension(double angle, double resolution);
std::string format_declination(double angle, double resolution);

} // namespace phasor
