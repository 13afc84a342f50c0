#include "core/base/units.hpp"
#include "core/image/graticule.hpp"

#include <gmock/gmock.h>

namespace phasor::test {
namespace {

TEST(SkyFrame, AgreesWithWcslib) {
    // From astropy.wcs, for RA---SIN and DEC--SIN with these numbers.
    const SkyFrame frame{{125 * degree, -42.75 * degree}, {256, 256}, 80 * arcsecond, "FK5"};
    const SkyPosition position = frame.to_sky({20, 400}).value_or(SkyPosition{});
    EXPECT_NEAR(position.right_ascension / degree, 131.79664123872, 1e-9);
    EXPECT_NEAR(position.declination / degree, -39.33658693484, 1e-9);
}

TEST(SkyFrame, GoesThereAndBackFromMicroarcsecondsToTheHorizon) {
    for (const double cell : {2e-6 * arcsecond, arcsecond, 0.3 * degree}) {
        const SkyFrame frame{{3.27, 0.216}, {128, 128}, cell, "ICRS"};
        const ImagePoint back = frame.to_image(frame.to_sky({3, 250}).value_or(SkyPosition{})).value_or(ImagePoint{});
        EXPECT_NEAR(back.x, 3, 1e-3);
        EXPECT_NEAR(back.y, 250, 1e-3);
    }
    EXPECT_FALSE((SkyFrame{{}, {128, 128}, 0.5 * degree, ""}.to_sky({0, 0})));
}

TEST(SkyFrame, WritesSexagesimalWithCarries) {
    EXPECT_EQ(format_right_ascension(187.705930754 * degree, 0.015 * arcsecond), "12h30m49.423s");
    EXPECT_EQ(format_right_ascension(-1e-9, 15 * arcsecond), "0h00m00s");
    EXPECT_EQ(format_declination(-0.5 * degree, 60 * arcsecond), "−0°30′");
    EXPECT_EQ(format_declination(29.99999 * degree, arcsecond), "+30°00′00″");
}

TEST(Graticule, CrossesZeroHoursAndCirclesThePole) {
    const auto labels = [](SkyPosition centre) {
        std::vector<std::string> found;
        for (const GridLine& line : graticule(SkyFrame{centre, {50, 50}, 0.1 * degree, ""}, {0, 0}, {100, 100}, 6)) {
            found.push_back(line.label);
        }
        return found;
    };
    EXPECT_THAT(labels({0, 0}), testing::IsSupersetOf({"23h50m", "0h00m", "0h10m", "−2°", "+0°", "+4°"}));
    EXPECT_THAT(labels({0, -90 * degree}), testing::IsSupersetOf({"0h", "6h", "12h", "18h", "−88°"}));
}

} // namespace
} // namespace phasor::test
