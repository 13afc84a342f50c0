#include "core/base/random.hpp"
#include "core/device/cpu.hpp"
#include "core/formats/layers/layer_file.hpp"
#include "core/image/device_raster.hpp"
#include "tests/support/backends.hpp"
#include "tests/support/checks.hpp"
#include "tests/support/files.hpp"

#include <algorithm>
#include <complex>
#include <numeric>

namespace phasor::test {
namespace {

using Parameters = std::map<std::string, std::string>;

std::vector<double> amplitudes(const Result& result, const char* layer) {
    return amplitudes_of(*result.layer(layer).raster);
}

class SarEngine : public BackendTest {
protected:
    static Result radarsat(const std::string& name, Parameters parameters) {
        parameters.insert({{"carrier", "5.3GHz"},
                           {"sample-rate", "32.317MHz"},
                           {"prf", "1256.98Hz"},
                           {"pulse-length", "41.75us"},
                           {"chirp-rate", "-0.72135e12"},
                           {"speed", "7062"}});
        return run("sar", real_data("sar/radarsat1/" + name).string(), parameters);
    }

    /// Measures an image of 200 x 200 pixels, given as a function of row and column.
    Result measure(const std::function<double(double, double)>& amplitude, Parameters parameters = {}) {
        std::vector<std::complex<float>> pixels;
        for (int row = 0; row < 200; ++row) {
            for (int column = 0; column < 200; ++column) {
                pixels.emplace_back(amplitude(row, column) * std::polar(1.0, 2.9 * row - 1.3 * column));
            }
        }
        parameters.insert({{"raw-type", "complex64"}, {"width", "200"}});
        return run("targets",
                   folder_.write("image.bin",
                                 {reinterpret_cast<const char*>(pixels.data()), pixels.size() * sizeof(pixels[0])}),
                   parameters);
    }

    static double sinc(double x) { return x == 0 ? 1 : std::sin(pi * x) / (pi * x); }

    ScratchFolder folder_;
};
ON_BOTH_BACKENDS(SarEngine);

TEST_P(SarEngine, RadarsatFocusesWithTheCentroidGivenOrEstimated) {
    SKIP_WITHOUT_REAL_DATA();
    for (const auto& [name, range, centroid, entropy] :
         {std::tuple{"english_bay.mat", "990384.0", -7055.1, 12.010}, {"airport.mat", "990430.3", -7011.4, 12.275}}) {
        for (const std::string& given : {std::to_string(centroid), std::string("auto")}) {
            const Result result = radarsat(name, {{"near-range", range}, {"doppler-centroid", given}});
            EXPECT_NEAR(measured(result, "entropy"), entropy, 0.05) << name;
            EXPECT_NEAR(measured(result, "doppler_centroid"), centroid, 10) << name;
        }
    }
}

TEST_P(SarEngine, TheRioBrancoReflectorMatchesIsce3) {
    SKIP_WITHOUT_REAL_DATA();
    const Result result = run("targets", real_data("sar/rio_branco_hh.npy").string(), {{"chip", "32"}});
    for (const auto& [column, value] : {std::pair{"range.pslr_db", -12.56},
                                        {"range.islr_db", -9.81},
                                        {"azimuth.pslr_db", -14.91},
                                        {"azimuth.islr_db", -14.77}}) {
        EXPECT_NEAR(figure(result, 0, column), value, 0.1) << column;
    }
    for (const auto& [column, value] :
         {std::pair{"row", 50.11}, {"column", 25.21}, {"range.width_px", 1.09}, {"azimuth.width_px", 1.31}}) {
        EXPECT_NEAR(figure(result, 0, column), value, 0.02) << column;
    }
}

TEST_P(SarEngine, CutsFollowSkewedSideLobes) {
    const Result result = measure([](double row, double column) {
        return sinc(0.6 * (row - 90.3)) * sinc(0.7 * (column - 110.6 - 0.17 * (row - 90.3)));
    });
    EXPECT_NEAR(figure(result, 0, "row"), 90.3, 0.01);
    EXPECT_NEAR(figure(result, 0, "azimuth.pslr_db"), -13.26, 0.05);
    EXPECT_NEAR(figure(result, 0, "azimuth.islr_db"), -10.11, 0.05);
    EXPECT_NEAR(figure(result, 0, "range.width_px"), 0.886 / 0.7, 0.005);
}

TEST_P(SarEngine, FlawedTargetsAreFlaggedAndTheRestMeasured) {
    const auto scene = [](double row, double column) {
        return sinc(0.8 * (row - 50)) * sinc(0.8 * (column - 50)) +
               0.8 * sinc(0.8 * (row - 1)) * sinc(0.8 * (column - 140)) +
               0.6 * std::exp(-(std::pow(row - 150, 2) + std::pow(column - 140, 2)) / 500);
    };
    const Result result = measure(scene, {{"pslr-limit", "-12"}, {"targets", "3"}});
    EXPECT_EQ(cell(result, 0, "verdict"), Value("pass"));
    EXPECT_EQ(cell(result, 1, "flaw"), Value("at the image's edge"));
    EXPECT_THAT(std::get<std::string>(cell(result, 2, "flaw")), testing::StartsWith("no null"));
    EXPECT_EQ(cell(result, 2, "verdict"), Value("fail"));
    EXPECT_TRUE(result.missed_a_limit);
    EXPECT_NEAR(measured(result, "range_pslr_db"), -13.26, 0.05);
}

TEST_P(SarEngine, ATargetThatMeetsMissingDataIsFlagged) {
    for (const auto& [fill, first, flaw] : {std::tuple{0.0, 101, "main lobe meets missing data"},
                                            {std::nan(""), 101, "main lobe meets missing data"},
                                            {0.0, 105, "side lobes meet missing data"},
                                            {0.0, 130, ""}}) {
        const Result result = measure(
            [&](double row, double column) {
                return column >= first ? fill : sinc(0.8 * (row - 90.2)) * sinc(0.8 * (column - 100.4));
            },
            {{"pslr-limit", "-13"}});
        EXPECT_EQ(cell(result, 0, "flaw"), Value(flaw));
        EXPECT_EQ(result.missed_a_limit, first < 130);
    }
}

TEST_P(SarEngine, OnlyCleanPointsCountInTheHeadline) {
    const auto point = [](double row, double column) { return sinc(0.8 * row) * sinc(0.8 * column); };
    const auto ship = [&](double row, double column) {
        return point(row - 60, column - 60) + 0.7 * point(row - 62.2, column - 61.5) +
               0.5 * point(row - 57, column - 58);
    };
    Random random(4);
    EXPECT_EQ(measure([&](double, double) { return random.normal_pair().re; }).headline, "no point target");
    EXPECT_EQ(measure(ship).headline, "no point target");
    const Result both = measure(
        [&](double row, double column) { return ship(row, column) + 0.8 * point(row - 140.3, column - 150.6); });
    EXPECT_EQ(cell(both, 0, "flaw"), Value("not a clean point"));
    EXPECT_NEAR(measured(both, "range_pslr_db"), -13.26, 0.05);
    EXPECT_THAT(both.headline, testing::StartsWith("PSLR -13."));
}

TEST_P(SarEngine, SceneMetricsFollowTheirDefinitions) {
    const Result result = measure([](double row, double) { return row < 50 ? 3 : 0; });
    EXPECT_NEAR(measured(result, "entropy"), std::log(50 * 200), 1e-5);
    EXPECT_NEAR(measured(result, "contrast"), std::sqrt(3), 1e-5);
}

TEST_P(SarEngine, AWindowMeetsLimitsThatNoneMisses) {
    const Parameters limits{{"pslr-limit", "-20"}, {"islr-limit", "-15"}};
    Parameters windowed = limits;
    windowed["window"] = "taylor";
    EXPECT_TRUE(run("sar", "preset:tops", limits).missed_a_limit);
    EXPECT_FALSE(run("sar", "preset:tops", windowed).missed_a_limit);
}

TEST_P(SarEngine, AutofocusFindsTheTrueSpeed) {
    const Parameters wrong{{"speed-error", "1.7"}, {"doppler-centroid", "0"}, {"scene", "landscape"}};
    Parameters searching = wrong;
    searching["autofocus"] = "speed";
    const Result result = run("sar", "preset:stripmap", searching);
    EXPECT_NEAR(measured(result, "speed"), 7568 * 1.017, 2);
    EXPECT_LT(measured(result, "entropy"), measured(run("sar", "preset:stripmap", wrong), "entropy"));
}

TEST_P(SarEngine, TransposedEchoesWithAnOffsetFocusLikeCleanOnes) {
    const Result clean = run("sar", "preset:stripmap", {{"squint", "700"}});
    const auto raw = std::get<std::vector<Complex<float>>>(clean.layer("raw").raster->to_host());
    const auto stored = raster_of<Complex<float>, Cpu>({1024, 1536}, Reading::decibels, [&](int sample, int pulse) {
        return Complex<float>{raw[pulse * 1024 + sample].re + 15, raw[pulse * 1024 + sample].im + 15};
    });
    write_npy(folder_ / "echoes.npy", {.raster = stored});
    const Result result = run("sar", folder_ / "echoes.npy",
                              {{"axes", "sample, pulse"},
                               {"carrier", "5.45GHz"},
                               {"sample-rate", "66.5MHz"},
                               {"prf", "3711"},
                               {"pulse-length", "10us"},
                               {"chirp-rate", "6MHz/us"},
                               {"near-range", "204846"},
                               {"speed", "7568m/s"}},
                              false);
    EXPECT_NEAR(measured(result, "doppler_centroid"), 700, 10);
    EXPECT_NEAR(measured(result, "entropy"), measured(clean, "entropy"), 0.01);
}

TEST_P(SarEngine, InPlaceGivesTheSameImageInLessMemory) {
    for (const char* input : {"preset:stripmap", "preset:tops"}) {
        const Result small = run("sar", input, {{"memory", "in-place"}, {"pulses", "1500"}});
        const Result fast = run("sar", input, {{"pulses", "1500"}});
        for (const char* layer : {"image", "raw"}) {
            EXPECT_LT(relative_error(amplitudes(small, layer), amplitudes(fast, layer)), 1e-6);
        }
        EXPECT_LT(measured(small, "peak_bytes"), measured(fast, "peak_bytes"));
    }
}

/// Migration is exaggerated by squint: the target walks across columns until it is corrected.
TEST_P(SarEngine, TheStagesShowCompressionAndMigration) {
    for (const std::string mode : {"stripmap", "sliding", "scansar", "tops"}) {
        const Result result =
            run("sar", "preset:" + mode, {{"grid", "1"}, {"squint", "9000"}, {"doppler-centroid", "9000"}});
        const auto share_near_peak = [&](const char* name, int reach) {
            const Layer& layer = result.layer(name);
            const std::vector<double> values = amplitudes(result, name);
            double near = 0;
            double all = 0;
            for (std::size_t i = 0; i < values.size(); ++i) {
                all += values[i] * values[i];
                near += std::abs(layer.raster->shape().pixel(i).column - 512) <= reach ? values[i] * values[i] : 0;
            }
            return near / all;
        };
        EXPECT_LT(share_near_peak("raw", 50), 0.2) << mode;
        EXPECT_GT(share_near_peak("range-compressed", 50), 0.98) << mode;
        EXPECT_LT(share_near_peak("range-doppler", 1), 0.6) << mode;
        EXPECT_GT(share_near_peak("migration-corrected", 1), 0.9) << mode;
        const Layer& doppler = result.layer("migration-corrected");
        EXPECT_NEAR(std::get<PlainFrame>(doppler.frame).y.at(doppler.statistics.peak.row), 9000,
                    mode == "sliding" ? 3600 : 1400);
    }
}

TEST_P(SarEngine, APictureComesBackWithSpeckleThatLooksReduce) {
    std::vector<float> brightness(1600, 1);
    std::fill_n(brightness.begin(), 800, 0.25F);
    Layer layer{.frame = PlainFrame{}};
    layer.fill(make_raster(Buffer<float, Cpu>::copy_of(brightness), {40, 40}, Reading::largest));
    write_npy(folder_ / "picture.npy", layer);
    for (const std::string mode : {"stripmap", "sliding", "scansar", "tops"}) {
        const Result result = run("sar", "preset:" + mode, {{"scene", folder_ / "picture.npy"}, {"looks", "8"}});
        EXPECT_NEAR(measured(result, "doppler_centroid"), 0, 300) << mode;
        const Layer& means = result.layers.front();
        const auto level = [&](double along) {
            const auto& frame = std::get<PlainFrame>(means.frame);
            const auto cells = means.raster->read({{3, 16}, std::floor(frame.y.pixel(along)) - 1, 56});
            return std::reduce(cells.begin(), cells.end()) / 48;
        };
        EXPECT_NEAR(level(200) - level(-200), 20 * std::log10(4), 1) << mode;
    }
}

TEST_P(SarEngine, RadiometricResolutionFollowsTheLooks) {
    Random random(5);
    const auto speckle = [&](double, double) { return std::sqrt(random.normal_pair().norm()); };
    for (const auto& [looks, count] : {std::pair{"1", 1}, {"2", 4}, {"4,2", 8}}) {
        EXPECT_NEAR(measured(measure(speckle, {{"looks", looks}}), "radiometric_resolution_db"),
                    10 * std::log10(1 + 1 / std::sqrt(count)), 0.05);
    }
}

TEST_P(SarEngine, ImagesAreComparedByTheirDefinitions) {
    write_npy(folder_ / "before.npy", measure([](double, double) { return 4; }).layers.front());
    const Result result = measure([](double, double) { return 3; }, {{"compare", folder_ / "before.npy"}});
    EXPECT_NEAR(measured(result, "mse"), 1.0 / 16, 1e-6);
    EXPECT_NEAR(measured(result, "psnr_db"), 20 * std::log10(4), 1e-4);
    EXPECT_NEAR(measured(result, "ssim"), (1.5 + 1e-4) / (1.5625 + 1e-4), 1e-5);
    // A checkerboard on the same mean leaves only the structure term: c2 / (variance + c2).
    const Result checked =
        measure([](double row, double column) { return std::fmod(row + column, 2) == 0 ? 4.2 : 3.8; },
                {{"compare", folder_ / "before.npy"}});
    EXPECT_NEAR(measured(checked, "ssim"), 9e-4 / (0.0025 * 50 / 49 + 9e-4), 1e-3);
}

TEST_P(SarEngine, WrongParametersAreExplained) {
    EXPECT_FAILS_SAYING(run("sar", "echoes.npy", {{"prf", "1kHz"}}),
                        "missing: carrier, chirp-rate, near-range, pulse-length, sample-rate, speed");
    EXPECT_FAILS_SAYING(run("sar", "preset:stripmap", {{"prf", "2kHz"}}), "the Doppler is aliased");
    EXPECT_FAILS_SAYING(run("sar", "preset:stripmap", {{"samples", "512"}}), "shorter than the pulse");
    EXPECT_FAILS_SAYING(run("sar", "preset:stripmap", {{"sample-rate", "50MHz"}}), "the pulse is aliased");
    EXPECT_FAILS_SAYING(run("sar", "preset:stripmap", {{"mode", "tops"}}), "missing: steering-factor");
    EXPECT_FAILS_SAYING(run("sar", "preset:sliding", {{"mode", "tops"}}), "above 1");
    EXPECT_FAILS_SAYING(run("sar", "preset:scansar", {{"pulses", "40"}, {"squint", "5000"}}), "set doppler-centroid");
    EXPECT_FAILS_SAYING(measure([](double row, double) { return row == 0 ? 3e38 : 1; }), "fill values");
}

TEST_P(SarEngine, ASlowAircraftFocusesThoughItsPrfIsFarAboveItsBeam) {
    const Result result = run("sar", "simulation",
                              {{"carrier", "1.25GHz"},
                               {"sample-rate", "60MHz"},
                               {"prf", "1000"},
                               {"pulse-length", "5us"},
                               {"chirp-rate", "1e13"},
                               {"near-range", "1000"},
                               {"speed", "100"},
                               {"beam-bandwidth", "100"},
                               {"pulses", "4000"},
                               {"samples", "512"},
                               {"grid", "1"},
                               {"chip", "256"}});
    EXPECT_NEAR(figure(result, 0, "azimuth.width_px"), 0.886 * 1000 / 100, 0.2);
    EXPECT_NEAR(figure(result, 0, "azimuth.pslr_db"), -13.26, 0.3);
}

} // namespace
} // namespace phasor::test
