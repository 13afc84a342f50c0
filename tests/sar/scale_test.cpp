#include "core/base/random.hpp"
#include "tests/sar/echo_files.hpp"
#include "tests/support/backends.hpp"
#include "tests/support/checks.hpp"

namespace phasor::test {
namespace {

using namespace sar;

class SarScale : public BackendTest {
protected:
    /// Calls `expect(result, reference, decibels)` for the ends of the accepted range, and for scales between.
    template <class Run, class Expect>
    void at_every_scale(const Raster& raster, Run run_on, Expect expect) {
        const auto samples = std::get<std::vector<Complex<float>>>(raster.to_host());
        const Result reference = run_on(write_samples(folder_, samples, raster.shape()));
        Random random(11);
        std::vector<double> exponents{-30, 30};
        for (int decade = -30; decade < 30; decade += 10) {
            exponents.push_back(random.uniform(decade, decade + 10));
        }
        for (const double exponent : exponents) {
            SCOPED_TRACE(exponent);
            std::vector<Complex<float>> scaled = samples;
            for (Complex<float>& sample : scaled) {
                sample = sample * static_cast<float>(std::pow(10, exponent));
            }
            expect(run_on(write_samples(folder_, scaled, raster.shape())), reference, 20 * exponent);
        }
    }

    static void expect_same_targets(const Result& result, const Result& reference, double decibels) {
        for (const char* name :
             {"range_pslr_db", "azimuth_islr_db", "azimuth_resolution", "entropy", "radiometric_resolution_db"}) {
            EXPECT_NEAR(measured(result, name), measured(reference, name), 0.01) << name;
        }
        EXPECT_NEAR(figure(result, 0, "power_db"), figure(reference, 0, "power_db") + decibels, 0.01);
        EXPECT_NEAR(result.layers.front().statistics.maximum, reference.layers.front().statistics.maximum + decibels,
                    0.01);
        EXPECT_EQ(notes_of(result), notes_of(reference));
    }

    static Result simulation() { return run("sar", "preset:scansar", {{"squint", "5000"}, {"noise", "0.1"}}); }

    ScratchFolder folder_;
};
ON_BOTH_BACKENDS(SarScale);

TEST_P(SarScale, FocusingDoesNotDependOnIt) {
    const Parameters radar{{"mode", "scansar"},      {"carrier", "5.45GHz"},   {"sample-rate", "66.5MHz"},
                           {"prf", "3711"},          {"pulse-length", "10us"}, {"chirp-rate", "6e12"},
                           {"near-range", "204846"}, {"speed", "7568"},        {"looks", "2"}};
    at_every_scale(
        *simulation().layer("raw").raster, [&](const std::string& path) { return run("sar", path, radar); },
        [](const Result& result, const Result& reference, double decibels) {
            expect_same_targets(result, reference, decibels);
            EXPECT_NEAR(measured(result, "doppler_centroid"), measured(reference, "doppler_centroid"), 0.01);
            EXPECT_NEAR(result.layer("raw").statistics.maximum, reference.layer("raw").statistics.maximum + decibels,
                        0.01);
        });
}

TEST_P(SarScale, NorDoTargets) {
    at_every_scale(
        *simulation().layer("image").raster,
        [](const std::string& path) { return run("targets", path, {{"compare", path}}); },
        [](const Result& result, const Result& reference, double decibels) {
            expect_same_targets(result, reference, decibels);
            EXPECT_NEAR(measured(result, "ssim"), 1, 1e-6);
        });
}

TEST_P(SarScale, NorDoesCoherence) {
    at_every_scale(
        *simulation().layer("image").raster,
        [](const std::string& path) { return run("interferogram", path, {{"second", path}}); },
        [](const Result& result, const Result& reference, double decibels) {
            EXPECT_NEAR(result.layer("coherence").statistics.minimum, 1, 1e-5);
            EXPECT_NEAR(result.layer("phase").statistics.rms(), 0, 1e-5);
            const double level = reference.layer("interferogram").statistics.maximum + 2 * decibels;
            double found = result.layer("interferogram").statistics.maximum;
            if (std::abs(level) <= 600) { // amplitudes of 1e-30 to 1e30
                EXPECT_THAT(notes_of(result), testing::IsEmpty());
            } else {
                ASSERT_THAT(notes_of(result), testing::ElementsAre(testing::HasSubstr("to fit single precision")));
                const std::string& note = result.notes.front().text;
                found -= 20 * std::log10(2) * std::stoi(note.substr(note.find('^') + 1));
            }
            EXPECT_NEAR(found, level, 0.01);
        });
}

} // namespace
} // namespace phasor::test
