#include "app/recipes.hpp"
#include "core/base/units.hpp"
#include "core/formats/simulation_files.hpp"
#include "tests/support/checks.hpp"
#include "tests/support/files.hpp"

namespace phasor::test {
namespace {

class TextFiles : public testing::Test {
protected:
    radio::ArrayLayout layout(const std::string& text) { return read_layout(folder_.write("array.txt", text)); }
    radio::SkyModel sky(const std::string& text) {
        return read_sky_model(folder_.write("sky.txt", text), {90 * degree, 0});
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
