#include "core/formats/layers/layer_file.hpp"
#include "tests/support/backends.hpp"
#include "tests/support/casa_image.hpp"
#include "tests/support/checks.hpp"
#include "tests/support/files.hpp"
#include "tests/support/measurement_set_builder.hpp"

namespace phasor::test {
namespace {

using testing::DoubleNear;
using testing::ElementsAre;
using testing::Pointwise;

class Cubes : public BackendTest {
protected:
    struct Window {
        std::vector<double> megahertz;
        float flux; ///< of a point at the phase centre
        int flagged_channel = -1;
    };

    Result result_of(const std::vector<Window>& windows, std::map<std::string, std::string> parameters) {
        constexpr int stokes_i = 1;
        MeasurementSetBuilder builder;
        for (const Window& window : windows) {
            for (int row = 0; row < 40; ++row) {
                const double length = 20 + 8 * row;
                builder.rows.push_back({.window = static_cast<int>(builder.windows.size()),
                                        .values = {window.flux},
                                        .weights = {1},
                                        .uvw = {length * std::cos(row), length * std::sin(row), length},
                                        .flagged_cell = window.flagged_channel});
            }
            builder.windows.push_back({window.megahertz, {stokes_i}});
            for (double& frequency : builder.windows.back().frequencies) {
                frequency *= 1e6;
            }
        }
        builder.write(folder_ / "data.ms");
        parameters.insert({{"size", "32"}, {"cell", "20arcsec"}});
        return run("radio", folder_ / "data.ms", parameters, false);
    }

    Layer cube_of(const std::vector<Window>& windows, int planes) {
        return result_of(windows, {{"output-channels", std::to_string(planes)}}).layers.front();
    }

    static std::vector<double> peaks_of(const Layer& cube) {
        std::vector<double> peaks;
        for (const Layer& plane : *cube.planes) {
            peaks.push_back(plane.statistics.maximum);
        }
        return peaks;
    }

    CasaImage in_casacore(const Layer& layer) {
        write_fits(folder_ / "image.fits", layer);
        return CasaImage(folder_ / "image.fits");
    }

    ScratchFolder folder_;
};
ON_BOTH_BACKENDS(Cubes);

TEST_P(Cubes, EpochsOfOneFrequencyShareAPlane) {
    const std::vector<Window> epochs{
        {{1400, 1401}, 0.1F}, {{1402, 1403}, 1}, {{1400.1, 1401.1}, 0.1F}, {{1402.1, 1403.1}, 1}};
    EXPECT_THAT(peaks_of(cube_of(epochs, 4)), Pointwise(DoubleNear(1e-3), {0.1, 0.1, 1.0, 1.0}));
    EXPECT_FAILS_SAYING(cube_of(epochs, 5), "have 4 frequencies");
}

TEST_P(Cubes, WindowsAreGroupedByFrequencyAndGapsAreLeftBlank) {
    const std::vector<Window> windows{{{1000, 1001}, 4}, {{1801, 1800}, 2}, {{1100, 1101}, 3}, {{1900, 1901}, 1}};
    const Layer two = cube_of(windows, 2);
    EXPECT_THAT(peaks_of(two), Pointwise(DoubleNear(1e-3), {3.5, 1.5}));
    EXPECT_THAT(in_casacore(two).frequencies, Pointwise(DoubleNear(1), {1050.5e6, 1850.5e6}));

    const CasaImage four = in_casacore(cube_of(windows, 4));
    ASSERT_THAT(four.shape, ElementsAre(32, 32, 10, 1));
    EXPECT_NEAR(four.frequencies[8], 1800.5e6, 1);
    EXPECT_NEAR(four.major_axes[8] / four.major_axes[0], 1000.5 / 1800.5, 0.01);
}

TEST_P(Cubes, AGapLeavesTheChannelsTheirWidth) {
    const CasaImage cube = in_casacore(cube_of({{{1400, 1401, 1402, 1403}, 1}, {{1430, 1431, 1432, 1433}, 1}}, 8));
    ASSERT_THAT(cube.shape, ElementsAre(32, 32, 34, 1));
    EXPECT_NEAR(cube.frequencies[31], 1431e6, 1);
}

TEST_P(Cubes, UnequalGroupsAndBlankPlanesOpenInCasacore) {
    const std::vector<Window> windows{{{1400, 1401, 1402, 1403}, 1, 3}, {{1404, 1405, 1406, 1407}, 1}};
    for (int planes = 2; planes <= 8; ++planes) {
        const CasaImage cube = in_casacore(cube_of(windows, planes));
        ASSERT_THAT(cube.shape, ElementsAre(32, 32, planes, 1));
        for (int plane = 0; plane < planes; ++plane) {
            EXPECT_NEAR(cube.frequencies[plane] / 1e6, 1399.5 + (plane + 0.5) * 8 / planes, 0.5);
            EXPECT_GT(cube.major_axes[plane], 0);
        }
    }
}

TEST_P(Cubes, AnImageTellsCasacoreAllAboutItself) {
    const Result result = image("simulation", {{"sky", folder_.write("sky.txt", "90.2 -26.9 2.5")},
                                               {"declination", "-26.7deg"},
                                               {"frequency", "150MHz"},
                                               {"size", "128,96"},
                                               {"cell", "30arcsec"}});
    const CasaImage opened = in_casacore(result.layer("dirty"));
    EXPECT_THAT(opened.shape, ElementsAre(96, 128, 1, 1));
    EXPECT_EQ(opened.unit, "Jy/beam");
    EXPECT_EQ(opened.stokes, "I");
    EXPECT_EQ(opened.direction_frame, "ICRS");
    EXPECT_EQ(opened.spectral_frame, "TOPO");
    EXPECT_NEAR(opened.start_mjd, 51560, 20); // January 2000
    EXPECT_NEAR(opened.frequencies.front(), 150e6, 1);
    EXPECT_NEAR(opened.major_axes.front() / measured(result, "beam_major"), 1, 1e-6);
    EXPECT_NEAR(opened.right_ascension / degree, 90.2, 0.005);
    EXPECT_NEAR(opened.declination / degree, -26.9, 0.005);
}

TEST_P(Cubes, TheErrorShownIsTheCubesOwn) {
    // The two planes nearly cancel in the image of all channels.
    const auto result_by = [&](const char* method) {
        return result_of({{{1400}, 1}, {{1500}, -1}},
                         {{"output-channels", "2"}, {"check-pixels", "4096"}, {"method", method}});
    };
    const auto all_pixels = [](const Result& result) {
        std::vector<double> pixels;
        for (const Layer& plane : *result.layers.front().planes) {
            std::ranges::copy(pixels_of(*plane.raster), std::back_inserter(pixels));
        }
        return pixels;
    };
    const Result rough = result_by("fft");
    const Result exact = result_by("direct");
    const double of_cube = relative_error(all_pixels(rough), all_pixels(exact));
    const double of_dirty =
        relative_error(pixels_of(*rough.layer("dirty").raster), pixels_of(*exact.layer("dirty").raster));
    ASSERT_GT(std::abs(of_dirty / of_cube - 1), 0.1);
    EXPECT_NEAR(measured(rough, "error") / of_cube, 1, 0.03);
}

} // namespace
} // namespace phasor::test
