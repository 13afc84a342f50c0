#include "core/radio/engine/input.hpp"
#include "tests/support/backends.hpp"
#include "tests/support/checks.hpp"
#include "tests/support/files.hpp"
#include "tests/support/radio_oracle.hpp"
#include "tests/support/uvfits_builder.hpp"

#include <thread>

namespace phasor::test {
namespace {

using Parameters = std::map<std::string, std::string>;

constexpr int size = 40;
constexpr double cell = 1200 * arcsecond;

Parameters small_scene(Parameters changes = {}) {
    changes.insert({{"size", "40"},
                    {"cell", "1200arcsec"},
                    {"times", "1"},
                    {"channels", "2"},
                    {"frequency", "50MHz"},
                    {"declination", "-60deg"},
                    {"sky-width", "12deg"}});
    return changes;
}

std::vector<PlainSample> samples_of(const Parameters& parameters) {
    Progress progress;
    return plain_samples(radio::load_input(radio_settings("simulation", parameters), {}, progress).visibilities);
}

/// Uniform weighting where `robust` is empty.
std::vector<PlainSample> reweighted(std::vector<PlainSample> samples, std::optional<double> robust) {
    std::erase_if(samples, [](const PlainSample& sample) {
        return std::max(std::abs(sample.u), std::abs(sample.v)) * cell >= 0.5;
    });
    const auto place = [](const PlainSample& sample) {
        const double scale = (sample.v < 0 ? -1 : 1) * size * cell;
        return std::pair(std::floor(sample.u * scale), std::floor(sample.v * scale));
    };
    std::map<std::pair<double, double>, double> density;
    double weights = 0;
    for (const PlainSample& sample : samples) {
        density[place(sample)] += sample.weight;
        weights += sample.weight;
    }
    double squares = 0;
    for (const auto& [where, value] : density) {
        squares += value * value;
    }
    for (PlainSample& sample : samples) {
        const double crowd = density[place(sample)];
        sample.weight /= robust ? 1 + crowd * std::pow(5 * std::pow(10, -*robust), 2) * weights / squares : crowd;
    }
    return samples;
}

class RadioEngine : public BackendTest {};
ON_BOTH_BACKENDS(RadioEngine);

TEST_P(RadioEngine, WeightingAndThePsfFollowTheirDefinitions) {
    for (const std::optional<double> robust : {std::optional<double>(), {0.0}, {-1.5}, {0.7}}) {
        const Parameters parameters =
            small_scene({{"weighting", robust ? "briggs" : "uniform"}, {"robust", std::to_string(robust.value_or(0))}});
        std::vector<PlainSample> samples = reweighted(samples_of(parameters), robust);
        const Result result = image("simulation", parameters);
        EXPECT_LT(relative_error(pixels_of(*result.layer("dirty").raster), plain_dirty_image(samples, size, cell)),
                  1e-4);
        for (PlainSample& sample : samples) {
            sample.value = 1;
        }
        EXPECT_LT(relative_error(pixels_of(*result.layer("psf").raster), plain_dirty_image(samples, size, cell)), 1e-4);
    }
}

TEST_P(RadioEngine, TheMeasuredErrorIsTheTrueOne) {
    const std::vector<double> exact = plain_dirty_image(samples_of(small_scene()), size, cell);
    for (const char* method : {"fft", "uv-faceting", "w-stacking"}) {
        const Result result = image("simulation", small_scene({{"method", method}, {"check-pixels", "500"}}));
        const double truth = relative_error(pixels_of(*result.layers.front().raster), exact);
        EXPECT_NEAR(measured(result, "error"), truth, 0.2 * truth) << method;
    }
    EXPECT_FALSE(image("simulation", small_scene({{"check-pixels", "0"}})).metric("error"));
}

TEST_P(RadioEngine, ReportsStagesMemoryAndWhatItLeftOut) {
    const Result result =
        image("simulation", small_scene({{"method", "w-facets"}, {"facets", "4"}, {"w-planes", "7"}}));
    double stages = 0;
    for (const StageTime& stage : result.milliseconds.stages) {
        stages += stage.milliseconds;
    }
    EXPECT_NEAR(stages, result.milliseconds.compute, 1e-6);
    EXPECT_EQ(result.backend, GetParam());
    EXPECT_THAT(result.plan_summary, testing::HasSubstr("4 facets, 7 w-planes"));
    EXPECT_EQ(result.layers.front().outlines.size(), 4);
    EXPECT_GT(measured(result, "kernel_bytes"), 0);
    EXPECT_GT(measured(result, "peak_bytes"), measured(result, "grid_bytes"));

    const std::size_t all = samples_of(small_scene()).size();
    const std::size_t kept = reweighted(samples_of(small_scene()), {}).size();
    EXPECT_EQ(measured(result, "samples"), kept);
    EXPECT_EQ(measured(result, "samples_too_long"), all - kept);
    EXPECT_THAT(notes_of(result), testing::Contains(testing::HasSubstr("too long")));
}

TEST_P(RadioEngine, ClassicKernelsCostAccuracyAndSaveMemory) {
    const Result accurate = image("preset:facets", {{"size", "256"}, {"channels", "1"}});
    const Result classic = image("preset:facets", {{"size", "256"}, {"channels", "1"}, {"kernels", "classic"}});
    EXPECT_LT(measured(accurate, "error"), 1e-3);
    EXPECT_GT(measured(classic, "error"), 5e-3);
    EXPECT_LT(measured(classic, "kernel_bytes"), measured(accurate, "kernel_bytes") / 4);
}

TEST_P(RadioEngine, ABrightSourceOutsideTheFieldDoesNotSpoilTheAccuracy) {
    // With every uv cell filled, a source on a pixel has no side lobes at other pixels. So the bright ones add nothing
    // to the exact image, and all that aliases in from them is error.
    constexpr int cells = 256;
    UvfitsBuilder file{.axes = {{"COMPLEX", 2, 1}, {"FREQ", 1, 0x1p30}}, .parameters = {"UU", "VV", "WW"}};
    for (int index = 0; index < cells * cells; ++index) {
        const int column = index % cells - cells / 2;
        const int row = index / cells - cells / 2;
        std::complex<double> value = 1;
        for (int pixel = 40; pixel < 140; pixel += 7) {
            value += std::polar(1000.0, 2 * pi * (row + 0.5) / cells * pixel);
        }
        file.groups.push_back({(static_cast<float>(column) + 0.5F) * 0x1p-30F,
                               (static_cast<float>(row) + 0.5F) * 0x1p-30F, 0, static_cast<float>(value.real()),
                               static_cast<float>(value.imag())});
    }
    const ScratchFolder folder;
    const Result result = image(folder.write("filled.uvfits", file.bytes()),
                                {{"size", "64"}, {"cell", "0.00390625"}, {"check-pixels", "8192"}});
    EXPECT_LT(measured(result, "error"), 1e-4) << result.plan_summary;
    EXPECT_THAT(notes_of(result), testing::Contains(testing::HasSubstr("finer kernels")));
}

TEST_P(RadioEngine, DefaultsKeepEverySampleAndResolveTheBeam) {
    for (const char* layout : {"mwa", "meerkat", "vla"}) {
        const Result result =
            image("simulation", {{"layout", layout}, {"times", "2"}, {"channels", "2"}, {"weighting", "uniform"}});
        const double pixels_per_beam = measured(result, "beam_minor") / pixel_width(result.layers.front().frame);
        EXPECT_FALSE(result.metric("samples_too_long")) << layout;
        EXPECT_THAT(pixels_per_beam, testing::AllOf(testing::Gt(2), testing::Lt(10))) << layout;
        EXPECT_LT(measured(result, "error"), 1e-4) << layout;
    }
}

TEST_P(RadioEngine, KeepsItsInputUntilThatChanges) {
    const ScratchFolder folder;
    const std::string sky = folder.write("sky.txt", "90 -60 1");
    const auto engine = find_engine("radio").make();
    Progress progress;
    const auto run = [&](const std::string& name, const std::string& value) {
        return engine->run(
            radio_settings("simulation", small_scene({{name, value}, {"sky", sky}, {"backend", GetParam()}})),
            progress);
    };
    EXPECT_GT(run("size", "32").milliseconds.load, 0);
    EXPECT_EQ(run("size", "48").milliseconds.load, 0);
    EXPECT_FAILS_SAYING(run("declination", "80deg"), "below the horizon");
    EXPECT_EQ(run("weighting", "uniform").milliseconds.upload, 0);

    folder.write("sky.txt", "90 -60 3");
    std::filesystem::last_write_time(sky, std::filesystem::last_write_time(sky) + std::chrono::seconds(5));
    EXPECT_NEAR(measured(run("size", "32"), "peak"), 3, 1e-3);
}

TEST_P(RadioEngine, CanBeCancelledAndThenRunsAgain) {
    const auto engine = find_engine("radio").make();
    Progress progress;
    const std::jthread canceller([&] {
        while (std::string_view(progress.activity()) != "Imaging") {
            std::this_thread::yield();
        }
        progress.cancel();
    });
    const Parameters endless{{"method", "direct"}, {"size", "4096"}, {"backend", GetParam()}};
    EXPECT_THROW(engine->run(radio_settings("simulation", endless), progress), Cancelled);

    Progress again;
    Result result = engine->run(radio_settings("simulation", {{"size", "64"}, {"backend", GetParam()}}), again);
    engine->check(result, again);
    EXPECT_LT(measured(result, "error"), 1e-4);
}

TEST_P(RadioEngine, ImpossibleRequestsNameTheirCause) {
    const ScratchFolder folder;
    const UvfitsBuilder overflowing{.groups = {{1e-6F, 0, 0, 258, 1e38F, 0, 99, 1e38F, 0, 99}}};
    EXPECT_FAILS_SAYING(image(folder.write("huge.uvfits", overflowing.bytes()), {}), "not finite");
    EXPECT_FAILS_SAYING(image("simulation", small_scene({{"precision", "single"}, {"accuracy", "1e-8"}})),
                        "single precision");
    EXPECT_FAILS_SAYING(image("simulation", {{"layout", "vla"}, {"cell", "5deg"}}), "nothing is left to image");
    EXPECT_FAILS_SAYING(image("simulation", small_scene({{"method", "w-facets"}, {"facets", "2500"}})), "do not fit");
    EXPECT_FAILS_SAYING(image("simulation", {{"times", "100000"}, {"channels", "1000"}}), "too many");
    EXPECT_FAILS_SAYING(
        image("simulation", {{"size", "32768"}, {"method", "w-stacking"}, {"facets", "1"}, {"precision", "double"}}),
        "of memory");
}

} // namespace
} // namespace phasor::test
