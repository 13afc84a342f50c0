#include "app/files/outputs.hpp"
#include "app/runs/engines.hpp"
#include "app/runs/method_table.hpp"
#include "tests/support/backends.hpp"
#include "tests/support/checks.hpp"
#include "tests/support/files.hpp"

namespace phasor::test {
namespace {

using Parameters = std::map<std::string, std::string>;

class Cleaning : public BackendTest {
protected:
    /// A grid of 1 Jy sources, out to the corners of 20 degrees and off the pixels' centres.
    static Parameters wide_field(Parameters changes = {}) {
        changes.merge(Parameters{{"duration", "3h"},
                                 {"times", "6"},
                                 {"frequency", "60MHz"},
                                 {"bandwidth", "10MHz"},
                                 {"channels", "2"},
                                 {"declination", "-50deg"},
                                 {"sky", "grid"},
                                 {"sky-width", "20deg"},
                                 {"noise", "0.2Jy"},
                                 {"size", "600"},
                                 {"cell", "117arcsec"},
                                 {"weighting", "briggs"},
                                 {"deconvolve", "clean"}});
        return changes;
    }

    ScratchFolder folder_;
};
ON_BOTH_BACKENDS(Cleaning);

TEST_P(Cleaning, RecoversFluxesToTheCornersAndReachesTheNoise) {
    const double noise = measured(image("simulation", wide_field({{"sources", "0"}, {"deconvolve", "none"}})), "rms");
    for (const char* method : {"auto", "w-facets"}) {
        const Result result = run("radio", "simulation", wide_field({{"method", method}}), false);
        EXPECT_NEAR(measured(result, "rms") / noise, 1, 0.1);
        EXPECT_NEAR(measured(result, "model_flux"), 25, 0.25);
        ASSERT_NEAR(measured(result, "source_count"), 25.5, 0.5); // noise may reach five deviations once
        for (std::size_t row = 0; row < 25; ++row) {
            EXPECT_NEAR(figure(result, row, "flux_jy"), 1, 0.01);
            // The grid's pitch is 0.875 / 4 of the sky's width.
            for (const char* axis : {"row", "column"}) {
                EXPECT_NEAR(std::remainder(figure(result, row, axis) - 300, 20 * 3600 * 0.875 / 4 / 117), 0, 0.05);
            }
        }
        EXPECT_EQ(measured(result, "completeness"), 1);
        EXPECT_THAT(notes_of(result), testing::IsEmpty());
    }
}

TEST_P(Cleaning, ThePlainFftLosesFluxButNeverDiverges) {
    const Result result = run("radio", "simulation", wide_field({{"method", "fft"}, {"iterations", "5000"}}), false);
    EXPECT_GT(measured(result, "worst_flux_error"), 0.03);
    EXPECT_LT(result.layer("residual").statistics.rms(), result.layer("dirty").statistics.rms());
}

TEST_P(Cleaning, AGaussianIsMeasuredAndWrittenAsARegion) {
    const std::string sky = folder_.write("sky.txt", "ra dec flux major minor pa\n91 -49 5 1500 700 30\n");
    const Result result =
        run("radio", "simulation", wide_field({{"sky", sky}, {"size", "200,260"}, {"noise", "0.02Jy"}}), false);
    ASSERT_GE(measured(result, "source_count"), 1);
    EXPECT_EQ(cell(result, 0, "shape"), Value("resolved"));
    EXPECT_NEAR(figure(result, 0, "flux_jy"), 5, 0.05);
    EXPECT_NEAR(figure(result, 0, "ra_deg"), 91, 0.002);
    EXPECT_NEAR(figure(result, 0, "dec_deg"), -49, 0.002);
    EXPECT_NEAR(figure(result, 0, "angle_deg"), 30, 3);
    // Widths add to the beam's in quadrature, whatever their angles.
    const double beam = std::hypot(measured(result, "beam_major"), measured(result, "beam_minor")) / arcsecond;
    EXPECT_NEAR(std::hypot(figure(result, 0, "major_arcsec"), figure(result, 0, "minor_arcsec")),
                std::hypot(1500, 700, beam), 20);

    write_output(folder_ / "sources.reg", result, result.layers.front());
    EXPECT_THAT(contents_of(folder_ / "sources.reg"),
                testing::ContainsRegex("icrs\nellipse.9[01].*,1(1[789]|2[012])\\.[0-9]+. # text"));
}

TEST_P(Cleaning, ADirtyImagesSkirtIsNotTakenForTheSource) {
    for (const char* size : {"64", "256"}) {
        const Result result = image("simulation", {{"sky", folder_.write("sky.txt", "90.01 -26.7 2.5")},
                                                   {"declination", "-26.7deg"},
                                                   {"size", size},
                                                   {"cell", "60arcsec"},
                                                   {"find-sources", "yes"}});
        EXPECT_NEAR(figure(result, 0, "flux_jy"), 2.5, 0.25); // this PSF is sharper than a Gaussian
    }
}

TEST_P(Cleaning, SaysWhenSideLobesStopItAndListsNoRounding) {
    const Parameters few{{"layout", "meerkat"},    {"frequency", "1.4GHz"}, {"duration", "2h"},
                         {"channels", "2"},        {"size", "128"},         {"cell", "6arcsec"},
                         {"sky-width", "8arcmin"}, {"deconvolve", "clean"}, {"sources", "1"}};
    const Result one = run("radio", "simulation", few, false);
    for (std::size_t row = 0; row < one.table->rows.size(); ++row) {
        EXPECT_GT(figure(one, row, "flux_jy"), 3e-4);
    }
    Parameters crowded{{"sources", "3000"}};
    crowded.insert(few.begin(), few.end());
    EXPECT_THAT(notes_of(run("radio", "simulation", crowded, false)),
                testing::Contains(testing::HasSubstr("side lobes and not noise")));
}

TEST_P(Cleaning, NoiseIsNotTakenForSideLobes) {
    for (const char* sky : {"0", "1"}) { // the source stands some ten deviations high
        for (const char* weighting : {"natural", "briggs"}) {
            const Parameters noisy{{"sources", sky}, {"noise", "30Jy"}, {"size", "200"}, {"weighting", weighting}};
            EXPECT_THAT(notes_of(run("radio", "simulation", wide_field(noisy), false)), testing::IsEmpty());
        }
    }
}

TEST_P(Cleaning, TooFewPlanesLeaveTheCentreRight) {
    for (const char* method : {"w-projection", "w-stacking"}) {
        const Result result =
            run("radio", "simulation",
                wide_field(
                    {{"method", method}, {"facets", "1"}, {"w-planes", "2"}, {"deconvolve", "none"}, {"sources", "1"}}),
                false);
        EXPECT_NEAR(result.layer("dirty").raster->values_at(std::array{Pixel{300, 300}}).front(), 1, 0.01) << method;
    }
}

TEST_P(Cleaning, ACancelledCycleIsTakenAgain) {
    Parameters parameters = wide_field({{"major-cycles", "2"}, {"backend", GetParam()}});
    const auto engine = find_engine("radio").make();
    Progress progress;
    Progress cancelled;
    cancelled.cancel();
    Result result = engine->run(radio_settings("simulation", parameters), progress);
    ASSERT_TRUE(engine->refine(result, progress));
    EXPECT_THROW(engine->refine(result, cancelled), Cancelled);
    ASSERT_TRUE(engine->refine(result, progress));
    EXPECT_FALSE(engine->refine(result, progress));

    const Result whole = run("radio", "simulation", parameters, false);
    EXPECT_NEAR(measured(result, "rms") / measured(whole, "rms"), 1, 0.01);
    EXPECT_THAT(notes_of(whole), testing::Contains(testing::HasSubstr("all its major-cycles")));
}

TEST_P(Cleaning, TheErrorLayerIsTheDifferenceFromTheDirectSum) {
    const Parameters small{{"size", "48"},       {"times", "1"},          {"channels", "1"},
                           {"cell", "10arcmin"}, {"hour-angle", "30deg"}, {"sky-width", "8deg"}};
    const auto with = [&](Parameters changes) {
        changes.insert(small.begin(), small.end());
        return image("simulation", changes);
    };
    const Result rough = with({{"method", "w-facets"}, {"facets", "4"}, {"w-planes", "2"}, {"kernels", "classic"}});
    std::vector<double> expected = pixels_of(*rough.layer("dirty").raster);
    std::ranges::transform(expected, pixels_of(*with({{"method", "direct"}}).layer("dirty").raster), expected.begin(),
                           std::minus());
    EXPECT_LT(relative_error(pixels_of(*rough.layer("error").raster), expected), 0.01);
    EXPECT_GT(rough.layer("w-kernels").statistics.count, 0);
    EXPECT_EQ(rough.charts.front().series.back().x.size(), 2);
}

TEST_P(Cleaning, TheMethodTableRanksErrors) {
    Recipe recipe{"radio", "", "simulation"};
    const Parameters parameters = wide_field(
        {{"size", "200"}, {"cell", "300arcsec"}, {"times", "2"}, {"iterations", "2000"}, {"backend", GetParam()}});
    recipe.parameters.insert(parameters.begin(), parameters.end());
    Progress progress;
    Result result;
    compare_methods(recipe, progress, [&](const Table& table) { result.table = std::make_shared<const Table>(table); });
    ASSERT_EQ(result.table->rows.size(), 7);
    EXPECT_GT(figure(result, 0, "error"), figure(result, 1, "error"));
    for (std::size_t row = 2; row < 7; ++row) {
        EXPECT_LT(figure(result, row, "error"), 1e-4) << result.table->text(row, 9);
        EXPECT_GT(figure(result, row, "dynamic_range"), figure(result, 0, "dynamic_range"));
        EXPECT_EQ(std::isnan(figure(result, row, "gpu_ms")), GetParam() == "cpu");
    }
}

TEST_P(Cleaning, TheJetOfM87PointsWestNorthWest) {
    SKIP_WITHOUT_REAL_DATA();
    const Result result = run("radio", real_data("radio/vlba_m87_mojave.uvfits"),
                              {{"size", "256"}, {"cell", "0.2mas"}, {"deconvolve", "clean"}}, false);
    const Layer& restored = result.layer("restored");
    Complex<double> pull{};
    for (std::size_t index = 0; const double value : pixels_of(*restored.raster)) {
        const Pixel pixel = restored.raster->shape().pixel(index++);
        const Complex<double> north_east{1.0 * pixel.row - restored.statistics.peak.row,
                                         1.0 * restored.statistics.peak.column - pixel.column};
        pull += north_east * (north_east.norm() > 15 * 15 && value > 5 * measured(result, "rms") ? value : 0);
    }
    EXPECT_NEAR(std::atan2(pull.im, pull.re) / degree + 360, 290, 5);
}

} // namespace

} // namespace phasor::test
