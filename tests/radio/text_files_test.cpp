#include "app/files/recipes.hpp"
#include "core/base/units.hpp"
#include "core/radio/simulator/simulation_files.hpp"
#include "tests/support/checks.hpp"
#include "tests/support/files.hpp"

#include <fmt/format.h>

namespace phasor::test {
namespace {

class TextFiles : public testing::Test {
protected:
    radio::ArrayLayout layout(const std::string& text) { return read_layout(folder_.write("array.txt", text)); }
    radio::SkyModel sky(const std::string& text) {
        return read_sky_model(folder_.write("sky.txt", text), {90 * degree, 0}).sources;
    }
    Recipe recipe(const std::string& text) { return open_recipe(folder_.write("work.toml", text), ""); }

    ScratchFolder folder_;
};

TEST_F(TextFiles, ALayoutReadsTheSameHoweverItWasSaved) {
    const std::vector<std::array<double, 3>> clean{{1.5, -20, 0}, {300, 4, 0.25}};
    for (const char* text :
         {"1.5 -20 0\n300 4 0.25\n", "\uFEFF1.5,-20,0\r\n300,4,0.25", "1.5\t-20\t0\r300\t4\t0.25\r",
          "1,5;-20;0\n;;\n300;4;0,25\n", "  1.5,  −20, 0 # the first\n\n# a comment\n +3e2, 4, .25,\n",
          "Array of 2 stations\n\nEast North Up\n1.5 -20 0\n300 4 0.25\n", "A1 1.5 -20 0 25\nA2 300 4 0.25 25\n",
          "\"1.5\",\"-20\",\"0\"\n\"300\",\"4\",\"0.25\"\n",
          "id,NORTH (m),east_km,Height [m]\n1,-20,0.0015,0\n2,4,0.3,0.25\n",
          "# name north (m) east (m) up (m)\nA -20 1.5 0\nB 4 300 0.25\n"}) {
        EXPECT_EQ(layout(text).stations, clean) << text;
    }
}

TEST_F(TextFiles, CommentsAndLongTitlesLeaveAFluxAsItIs) {
    for (const char* text : {"ra dec flux_mJy\n# ra dec flux\n90 0 2000\n", "ra dec flux_mJy/beam\n90 0 2000\n",
                             "ra dec flux_mJy_1400\n90 0 2000\n", "src#1 90.5 0 2\n", "90.5 0 2# bright\n"}) {
        EXPECT_DOUBLE_EQ(sky(text).at(0).flux, 2) << text;
    }
}

TEST_F(TextFiles, ABrokenLayoutNamesTheLine) {
    EXPECT_FAILS_SAYING(layout("1 2 3\n4 five 6\n7 8 9\n"), "line 2: north is 'five'");
    EXPECT_FAILS_SAYING(layout("1 2 x\n4 5 6\n7 8 9\n"), "line 1: up is 'x'");
    EXPECT_FAILS_SAYING(layout("1,2,3\n4,,6\n"), "line 2: north is missing");
    EXPECT_FAILS_SAYING(layout("1 2 3\n4 5"), "line 2: up is missing");
    EXPECT_FAILS_SAYING(layout("1 10 20 3\n2 40 50 6\n3 70 80 9\n"), "add a header line");
    EXPECT_FAILS_SAYING(layout("11 0 0 0\n21 120 30 1\n"), "add a header line");
    EXPECT_FAILS_SAYING(layout("name,e,n,u\nA,#DIV/0!,0,0\nB,1,2,3\nC,4,5,6\n"), "line 2: east is '#DIV/0!'");
    EXPECT_FAILS_SAYING(layout("A,1,2,3\nB,4,5,6\nTotal,5,7,9\n"), "line 3: this is a row of totals");
    EXPECT_FAILS_SAYING(layout("east (ft),north (ft),up (ft)\n1,2,3\n4,5,6\n"), "unknown unit");
    EXPECT_FAILS_SAYING(layout("1 2 3\n"), "at least two");
    EXPECT_FAILS_SAYING(layout("nothing here\n"), "no lines of numbers");
    EXPECT_FAILS_SAYING(layout(std::string("\xFF\xFE"
                                           "1\0 \0",
                                           6)),
                        "UTF-8");
}

TEST_F(TextFiles, EarthCentredPositionsBecomeLocalOnes) {
    // On the equator at longitude 90 degrees, east is -X, north is Z and up is Y.
    const radio::ArrayLayout array = layout("50 6378137 -10\n-50 6378137 10\n");
    EXPECT_NEAR(array.latitude.value_or(1), 0, 1e-12);
    EXPECT_THAT(array.stations[1], testing::Pointwise(testing::DoubleNear(1e-6), {50, 10, 0}));
}

TEST_F(TextFiles, ASkyModelHasPointsAndGaussians) {
    const radio::SkyModel sources = sky("120 0 1.5\n90 30 2 60 20 45 -0.7\n");
    EXPECT_NEAR(sources.at(0).l, 0.5, 1e-12);
    EXPECT_EQ(sources.at(0).major, 0);
    EXPECT_NEAR(sources.at(1).m, 0.5, 1e-12);
    EXPECT_DOUBLE_EQ(sources.at(1).minor, 20 * arcsecond);
    EXPECT_DOUBLE_EQ(sources.at(1).position_angle, pi / 4);
    EXPECT_DOUBLE_EQ(sky("Flux (mJy),Dec,RA (h)\n250,0,8\n").at(0).flux, 0.25);
    EXPECT_NEAR(sky("Flux (mJy),Dec,RA (h)\n250,0,8\n").at(0).l, 0.5, 1e-12);
    EXPECT_FAILS_SAYING(sky("270 0 1\n"), "line 1: the source is more than 90 degrees");
    EXPECT_NEAR(sky("08:00:00 -00:30:00 1\n").at(0).m, -std::sin(0.5 * degree), 1e-12);
    EXPECT_NEAR(sky("08:00:00 +00:00:00 1\n").at(0).l, 0.5, 1e-12);
    EXPECT_NEAR(sky("8h00m00s 0d00m00s 1\n").at(0).l, 0.5, 1e-12);
    EXPECT_DOUBLE_EQ(sky("RA,Dec,I,MajorAxis\n90,0,1,600\n").at(0).minor, 600 * arcsecond);
    EXPECT_FAILS_SAYING(sky("6h00 0d00 1\n90 0 1\n"), "line 1");
    EXPECT_FAILS_SAYING(sky("A 06 00 00 +26 42 00 1\n"), "add a header line");
}

TEST_F(TextFiles, ARowOfUnitsCounts) {
    const std::vector<std::array<double, 3>> metres{{0, 0, 0}, {1000, 500, 2000}};
    for (const char* text :
         {"east,north,up\nkm,km,km\n0,0,0\n1,0.5,2\n", "name,x,y,z\n,[km],[m],[km]\nA,0,0,0\nB,1,500,2\n",
          "# name east north up\n# km km km\nA 0 0 0\nB 1 0.5 2\n", "(km) (km) (km)\n0 0 0\n1 0.5 2\n"}) {
        EXPECT_EQ(layout(text).stations, metres) << text;
    }
    EXPECT_DOUBLE_EQ(sky("RAJ2000;DEJ2000;Flux\ndeg;deg;mJy\n-----;-----;----\n90.0;-26.7;1000\n").at(0).flux, 1);
    EXPECT_NEAR(sky("RAJ2000\tDEJ2000\tFlux\n\"h:m:s\"\t\"d:m:s\"\tJy\n08 00 00.0\t+00 00 00\t1\n").at(0).l, 0.5,
                1e-12);
    EXPECT_FAILS_SAYING(layout("east,north,up\nft,ft,m\n0,0,0\n1,2,3\n"), "unknown unit 'ft'");
    EXPECT_FAILS_SAYING(layout("east,north,up\nft,ft,ft\n0,0,0\n1,2,3\n"), "line 2: east is 'ft'");
}

TEST_F(TextFiles, LongitudesAndLatitudesBecomeLocalPositions) {
    const radio::ArrayLayout array = layout("name lat lon height\nA 60 10 100\nB 60 10.01 100\nC 60.01 10 130\n");
    const auto offset = [&](std::size_t station, std::size_t axis) {
        return array.stations.at(station)[axis] - array.stations[0][axis];
    };
    // At this latitude a degree is 55.800 km to the east, and 111.412 km to the north.
    EXPECT_NEAR(offset(1, 0), 558.0, 0.1);
    EXPECT_NEAR(offset(2, 1), 1114.1, 0.1);
    EXPECT_NEAR(offset(2, 2), 30, 0.1);
    EXPECT_NEAR(array.latitude.value_or(0) / degree, 60.0033, 1e-3);
    EXPECT_FAILS_SAYING(layout("116.67 -26.70 377\n116.68 -26.71 378\n"), "look like degrees");
    EXPECT_FAILS_SAYING(layout("lon lat\n-26.7 116.6\n-26.8 116.7\n"), "line 2: the latitude is beyond a pole");
}

TEST_F(TextFiles, NoStationIsTakenForATitle) {
    for (const char* name : {"\"Tile\n1\"", R"("Tile #1, ""old""")"}) {
        EXPECT_EQ(layout("name,east,north,up\n" + std::string(name) + ",0,0,0\nB,100,50,0\nC,5,6,7\n").stations.size(),
                  3)
            << name;
    }
    EXPECT_FAILS_SAYING(layout("name,east,north,up\n\"Tile\n1\",0,0,0\nB,1,x,0\n"), "line 4: north is 'x'");
    EXPECT_FAILS_SAYING(layout("name east north up\nTile 1 0 0 0\nTile 2 5 6 7\n"), "line 2: it has more fields");
    EXPECT_FAILS_SAYING(layout("east north up\n1 0 0 0\n2 5 6 7\n"), "names every column");
    EXPECT_FAILS_SAYING(layout("name,east,north,up\nA,,,\nB,1,2,3\nC,4,5,6\n"), "line 2: east is missing");
}

TEST_F(TextFiles, TitlesAreNotMistakenForOthers) {
    EXPECT_DOUBLE_EQ(sky("ra_err,ra,dec,flux_error,flux_int_mJy\n9,90,0,9,500\n").at(0).flux, 0.5);
    EXPECT_DOUBLE_EQ(sky("ra,dec,flux_150\n90,0,2\n").at(0).flux, 2);
    EXPECT_DOUBLE_EQ(sky("ra,dec,flux (MJy)\n90,0,2\n").at(0).flux, 2e6);
    EXPECT_EQ(layout("n x y z\n1 5 6 7\n2 8 9 1\n").stations.at(0), (std::array<double, 3>{5, 6, 7}));
    EXPECT_FAILS_SAYING(sky("ra,dec,flux_peak,flux_int\n90,0,1,2\n"), "both 'flux_peak' and 'flux_int'");
    EXPECT_FAILS_SAYING(sky("glon glat flux\n90 0 1\n"), "does not name all of ra, dec, flux");
    EXPECT_FAILS_SAYING(sky("ra_h ra_m dec i\n6 30 0 1\n"), "several columns");
    EXPECT_FAILS_SAYING(sky("90.5 0 1 0 0 0 1e8 -0.7 0 60 20 45\n"), "add a header line");
    EXPECT_FAILS_SAYING(layout("east_ft north_ft up_ft\n1 2 3\n4 5 6\n"), "unknown unit 'ft'");
}

TEST_F(TextFiles, AFluxCountsFromItsOwnFrequencyAndOtherColumnsAreNamed) {
    const SkyList list =
        read_sky_model(folder_.write("sky.txt", "name,ra,dec,flux,alpha,freq (MHz),curvature\nA,90,0,8,-1,100,0.1\n"),
                       {90 * degree, 0}, 4e8);
    EXPECT_DOUBLE_EQ(list.sources.at(0).flux, 2);
    EXPECT_THAT(list.notes, testing::ElementsAre("in sky.txt, these columns are not used: curvature"));
}

TEST_F(TextFiles, AFluxCountsFromTheFrequencyInItsTitle) {
    for (const std::string title : {"flux_100MHz", "S_0.1GHz_Jy", "Flux 100 MHz (Jy)"}) {
        const auto path = folder_.write("sky.txt", "ra,dec," + title + ",alpha\n90,0,8,-1\n");
        EXPECT_DOUBLE_EQ(read_sky_model(path, {90 * degree, 0}, 4e8).sources.at(0).flux, 2) << title;
    }
}

TEST_F(TextFiles, ACatalogueAsTheSkyLosesItsBeam) {
    // A beam of 30 arcsec widens 72 by 40 to 78 by 50, and the peak is then 900 / 3900 of the flux.
    const radio::SkyModel sources =
        sky("ra_deg,dec_deg,flux_jy,peak_jy_per_beam,major_arcsec,minor_arcsec,peak_error_jy_per_beam\n"
            "90,0,3.9,0.9,78,50,0.1\n90,1,-2,-2,36,25,0.1\n");
    EXPECT_NEAR(sources.at(0).major / arcsecond, 72, 1e-9);
    EXPECT_NEAR(sources.at(0).minor / arcsecond, 40, 1e-9);
    EXPECT_EQ(sources.at(1).major, 0);
    EXPECT_DOUBLE_EQ(sky("ra,dec,flux,peak,major\n90,0,3.9,0.9,78\n").at(0).major, 78 * arcsecond);
}

TEST_F(TextFiles, ASkyInOtherConventionsIsRefused) {
    EXPECT_FAILS_SAYING(sky("RA_B1950 Dec_B1950 flux\n90.5 0 1\n"), "is of B1950");
    EXPECT_FAILS_SAYING(sky("102:00:00 00:00:00 1\n"), "line 1: the right ascension is beyond 24 h");
    EXPECT_FAILS_SAYING(sky("ra dec flux alpha\n90.5 0 1 -999\n"), "spectral index -999");
    EXPECT_FAILS_SAYING(sky("90.5 0 1 0 0 0 1.4e9\n"), "check the columns");
}

TEST_F(TextFiles, ALayoutOnOtherAxesIsNotTakenForTheUsualOnes) {
    const auto six_stations = [](std::array<double, 3> origin, double slope) {
        std::string text;
        for (const auto& [x, y] : {std::pair{0.5, 0.0}, {400, 0}, {0, 400}, {-400, 0}, {0, -400}, {90, 70}}) {
            text += fmt::format("{:.1f} {:.1f} {:.1f}\n", origin[0] + x, origin[1] + y, origin[2] + slope * x);
        }
        return text;
    };
    EXPECT_EQ(layout("x y z\n" + six_stations({}, 0.1)).stations.at(1)[2], 40);
    EXPECT_FAILS_SAYING(layout("x y z\n" + six_stations({}, 1.7)), "steeper than any ground");
    EXPECT_EQ(layout("east north up\n" + six_stations({}, 1.7)).stations.at(1)[2], 680);

    const std::string on_a_map = six_stations({5e5, 6.35e6, 20}, 0); // as far from the origin as the ground is
    EXPECT_FAILS_SAYING(layout(on_a_map), "names east, north and up");
    EXPECT_EQ(layout("easting northing height\n" + on_a_map).stations.at(1), (std::array{500400.0, 6.35e6, 20.0}));

    const std::string kilometres = "0.05 6378.137 -0.01\n-0.05 6378.137 0.01\n";
    EXPECT_FAILS_SAYING(layout(kilometres), "Earth-centred kilometres");
    EXPECT_NEAR(layout("x_km y_km z_km\n" + kilometres).stations.at(1)[0], 50, 1e-6);
}

TEST_F(TextFiles, ARecipeCountsPathsFromItsOwnFolder) {
    const Recipe read =
        recipe("\xEF\xBB\xBF"
               "format = 1\r\nengine = 'radio'\r\ninput = 'data.ms'\r\n[parameters]\r\nW_Planes = 62\r\n"
               "cell = '80arcsec'\r\nlayout = 'array.txt'\r\nsky = 'grid'\r\n");
    EXPECT_EQ(read.input, folder_ / "data.ms");
    EXPECT_EQ(read.parameters.at("layout"), folder_ / "array.txt");
    EXPECT_EQ(read.parameters.at("sky"), "grid");
    EXPECT_EQ(read.parameters.at("w-planes"), "62");
}

TEST_F(TextFiles, ARecipeMayBuildOnAPreset) {
    const Recipe read = recipe("engine = 'radio'\ninput = 'preset:mwa'\n[parameters]\nsize = 100\n");
    EXPECT_EQ(read.parameters.at("size"), "100");
    EXPECT_EQ(read.parameters.at("channels"), "48");
}

TEST_F(TextFiles, ABrokenRecipeNamesTheCause) {
    const std::string start = "engine = 'radio'\ninput = 'simulation'\n";
    EXPECT_FAILS_SAYING(recipe(start + "[parameters]\ncell = 80arcsec\n"), "line 4");
    EXPECT_FAILS_SAYING(recipe(start + "size = 5\n"), "line 3: unknown key 'size'");
    EXPECT_FAILS_SAYING(recipe(start + "format = 2\n"), "format = 1 only");
    EXPECT_FAILS_SAYING(recipe(start + "[parameters]\nsise = 5\n"), "no parameter 'sise'");
    EXPECT_FAILS_SAYING(recipe(start + "[parameters]\nsize = true\n"), "must be a number");
    EXPECT_FAILS_SAYING(recipe("engine = 'sonar'\ninput = 'x'\n"), "no engine 'sonar'");
}

} // namespace
} // namespace phasor::test
