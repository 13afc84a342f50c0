#include "core/base/units.hpp"
#include "core/radio/simulator/simulation_files.hpp"
#include "tests/support/checks.hpp"
#include "tests/support/files.hpp"

#include <fmt/format.h>

namespace phasor::test {
namespace {

using Cards = std::map<std::string, std::string>;

class FitsSky : public testing::Test {
protected:
    /// Two by two bytes, of which the first is 100 and the last is 7.
    SkyPicture read(Cards cards) {
        cards.merge(Cards{{"CTYPE1", "'RA---SIN'"}, {"CDELT1", "-0.01"}, {"CDELT2", "0.01"}});
        std::string header;
        for (const char* card : {"SIMPLE  = T", "BITPIX  = 8", "NAXIS   = 2", "NAXIS1  = 2", "NAXIS2  = 2"}) {
            header += fmt::format("{:80}", card);
        }
        for (const auto& [keyword, value] : cards) {
            header += fmt::format("{:8}= {:70}", keyword, value);
        }
        Progress progress;
        const std::string pixels{100, 0, 0, 7};
        return read_sky_picture(folder_.write("sky.fits", fmt::format("{:2880}{:2880}", header + "END", pixels)),
                                progress);
    }

    double first_flux(const Cards& cards) { return read(cards).fluxes.numbers.data()[0]; }

    ScratchFolder folder_;
};

TEST_F(FitsSky, BlankPixelsHaveNoFlux) {
    const SkyPicture picture = read({{"BLANK", "7"}, {"BSCALE", "0.01"}});
    EXPECT_FLOAT_EQ(picture.fluxes.numbers.data()[0], 1);
    EXPECT_EQ(picture.fluxes.numbers.data()[3], 0);
}

TEST_F(FitsSky, APixelHasItsSizeInEveryNotation) {
    for (const Cards& cards :
         {Cards{{"CTYPE1", "'GLON-SIN'"}},
          Cards{{"CUNIT1", "'arcsec'"}, {"CDELT1", "-36"}, {"CUNIT2", "'rad'"}, {"CDELT2", "1.7453292519943E-4"}},
          Cards{{"CDELT1", "1"}, {"CDELT2", "1"}, {"PC1_1", "-0.01"}, {"PC2_2", "0.01"}},
          Cards{{"CDELT1", "5"}, {"CD1_1", "-0.01"}, {"CD2_2", "0.01"}},
          Cards{{"CDELT1", "0.01"}, {"CDELT2", "-0.01"}, {"CROTA2", "180"}}}) {
        EXPECT_NEAR(read(cards).cell.value_or(0), 0.01 * degree, 1e-12) << cards.begin()->first;
        EXPECT_EQ(first_flux(cards), 100);
    }
    EXPECT_THAT(read({{"CTYPE1", "'GLON-CAR'"}}).notes,
                testing::ElementsAre(testing::HasSubstr("GLON axis"), testing::HasSubstr("CAR projection")));
}

TEST_F(FitsSky, ItsMiddleHasAPlace) {
    const SkyPosition place =
        read({{"CRVAL1", "150"}, {"CRVAL2", "60"}, {"CRPIX1", "3"}, {"CRPIX2", "0"}}).place.value_or(SkyPosition{});
    EXPECT_NEAR(place.right_ascension / degree, 150.02, 1e-4);
    EXPECT_NEAR(place.declination / degree, 60.02, 1e-4);
}

TEST_F(FitsSky, EveryKindOfRotationIsRefused) {
    for (const Cards& cards : {Cards{{"CDELT1", "1"},
                                     {"CDELT2", "1"},
                                     {"PC1_1", "-2.4E-7"},
                                     {"PC1_2", "1.4E-7"},
                                     {"PC2_1", "1.4E-7"},
                                     {"PC2_2", "2.4E-7"}},
                               Cards{{"PC2_1", "0.5"}}, Cards{{"CD1_2", "0.01"}, {"CD2_1", "0.01"}},
                               Cards{{"LONPOLE", "150"}}, Cards{{"CTYPE1", "'DEC--SIN'"}}}) {
        EXPECT_FAILS_SAYING(read(cards), "not rotated");
    }
}

TEST_F(FitsSky, FluxesFollowTheirUnit) {
    const double pixels_in_a_beam = 1.1331 * 3 * 2;
    for (const auto& [unit, janskys] : {std::pair{"MJy/pixel", 1e6},
                                        {"mJy pix-1", 1e-3},
                                        {"JY/BEAM", 1 / pixels_in_a_beam},
                                        {"beam-1 Jy", 1 / pixels_in_a_beam},
                                        {"uJy.beam**(-1)", 1e-6 / pixels_in_a_beam},
                                        {"Jy arcsec-2", 36.0 * 36},
                                        {"MJy/sr", 1e6 * std::pow(0.01 * degree, 2)}}) {
        const Cards cards{{"BUNIT", fmt::format("'{}'", unit)}, {"BMAJ", "0.03"}, {"BMIN", "0.02"}};
        EXPECT_NEAR(first_flux(cards) / janskys, 100, 1e-3) << unit;
    }
    EXPECT_FAILS_SAYING(read({{"BUNIT", "'Jy/beam'"}}), "lacks the beam");
    EXPECT_FAILS_SAYING(read({{"BUNIT", "'Jy/beam km/s'"}}), "a sky needs Jy/pixel");
    EXPECT_FAILS_SAYING(read({{"BUNIT", "'MJY/PIXEL'"}}), "mJy or MJy");
}

} // namespace
} // namespace phasor::test
