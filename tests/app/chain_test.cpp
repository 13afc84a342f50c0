#include "app/files/recipes.hpp"
#include "app/files/saved_work.hpp"
#include "app/runs/chain.hpp"
#include "app/runs/engines.hpp"
#include "core/base/random.hpp"
#include "core/device/cpu.hpp"
#include "core/formats/layers/layer_file.hpp"
#include "core/image/device_raster.hpp"
#include "core/image/difference.hpp"
#include "tests/support/backends.hpp"
#include "tests/support/checks.hpp"
#include "tests/support/files.hpp"

namespace phasor::test {
namespace {

class Chain : public BackendTest {
protected:
    Result run_chain(Recipe recipe) {
        recipe.parameters["backend"] = GetParam();
        const EngineEntry& entry = find_engine(recipe.engine);
        engine_ = engine_ ? std::move(engine_) : entry.make();
        return engine_->run({entry.description.parameters, recipe}, progress_);
    }

    static Recipe ships_in(const Recipe& focusing) {
        return sent_through(find_engine("sar").description.outlets.front(), {focusing});
    }

    std::unique_ptr<Engine> engine_;
    Progress progress_;
    ScratchFolder folder_;
};
ON_BOTH_BACKENDS(Chain);

TEST_P(Chain, ALinkGivesWhatAFileBetweenWould) {
    Recipe focusing = open_recipe("preset:stripmap", "");
    focusing.parameters["noise"] = "20";
    for (const char* window : {"none", "hann"}) {
        focusing.parameters["window"] = window;
        const Recipe chain = ships_in(focusing);
        write_npy(
            folder_ / "image.npy",
            run("sar", focusing.input, {focusing.parameters.begin(), focusing.parameters.end()}, false).layer("image"));
        const Result by_file =
            run("cfar", folder_ / "image.npy", {chain.parameters.begin(), chain.parameters.end()}, false);
        const Result linked = run_chain(chain);
        EXPECT_GE(measured(linked, "target_count"), 9);
        EXPECT_EQ(pixels_of(*linked.layer("mask").raster), pixels_of(*by_file.layer("mask").raster));
    }
}

TEST_P(Chain, OnlyWhatChangedRunsAgainOnEitherDevice) {
    Recipe chain = ships_in(open_recipe("preset:stripmap", ""));
    chain.sources.front().parameters["backend"] = "cpu";
    const Result first = run_chain(chain);
    chain.parameters["pfa"] = "1e-6";
    EXPECT_EQ(run_chain(chain).layer("map").raster, first.layer("map").raster);
    chain.sources.front().parameters["window"] = "hann";
    EXPECT_NE(run_chain(chain).layer("map").raster, first.layer("map").raster);
}

TEST_P(Chain, TwoPassesGiveTheHillsHeight) {
    save_recipe(folder_ / "hill.toml", open_recipe("preset:two-passes", ""));
    const Recipe recipe = open_recipe(folder_ / "hill.toml", "");
    ASSERT_EQ(recipe, open_recipe("preset:two-passes", ""));
    const Layer height = run_chain(recipe).layer("height");

    // A Gaussian of 8 cycles at 50 m, whose deviation is a fifth of the part that is focused whole.
    const Recipe& pass = recipe.sources.front().sources.front();
    const Layer image = run("sar", pass.input, {pass.parameters.begin(), pass.parameters.end()}, false).layer("image");
    const auto [first, whole] = image.outlines.front();
    std::vector<Pixel> line;
    for (int column = first.column / 4; column < (first.column + whole.columns) / 4; ++column) {
        line.push_back({(first.row + whole.rows / 2) / 4, column});
    }
    std::vector<double> misses = height.raster->values_at(line);
    for (std::size_t index = 0; index < line.size(); ++index) {
        const double deviations = 5 * ((4 * line[index].column + 1.5 - first.column) / whole.columns - 0.5);
        misses[index] -= 400 * std::exp(-deviations * deviations / 2);
    }
    std::ranges::sort(misses);
    EXPECT_LT(misses[misses.size() * 9 / 10] - misses[misses.size() / 10], 6);
}

TEST_P(Chain, AnInterferogramIsTheMeanProduct) {
    constexpr Shape shape{120, 90};
    Random random(5);
    std::array<std::vector<Complex<float>>, 2> images;
    for (std::size_t index = 0; index < shape.size(); ++index) {
        images[0].push_back(unit_noise(random));
        (images[1].emplace_back(unit_noise(random) * 0.6F)) += images[0].back() * unit_phasor<float>(-0.2) * 0.8F;
    }
    for (int index = 0; const auto& image : images) {
        write_npy(folder_ / (std::to_string(index++) + ".npy"),
                  {.frame = PlainFrame(),
                   .raster = make_raster(Buffer<Complex<float>, Cpu>::copy_of(image), shape, Reading::decibels)});
    }
    const Result result = run("interferogram", folder_ / "0.npy", {{"second", folder_ / "1.npy"}, {"looks", "20,15"}});
    EXPECT_EQ(result.layer("phase").raster->shape(), (Shape{6, 6}));
    EXPECT_NEAR(measured(result, "mean_coherence"), 0.8, 0.01);
    EXPECT_NEAR(result.layer("phase").statistics.sum / 36, 0.4 * pi, 0.02);
    EXPECT_FAILS_SAYING(run("interferogram", folder_ / "0.npy", {}), "two focused images");
}

TEST_P(Chain, WrongLinksAreExplained) {
    const auto linking = [&](const std::string& engine, const std::string& layer) {
        engine_.reset();
        return run_chain(open_recipe(
            folder_.write("link.toml",
                          "engine = '" + engine + "'\n[[source]]\nengine = 'sar'\ninput = 'preset:stripmap'\n" + layer),
            ""));
    };
    EXPECT_FAILS_SAYING(linking("cfar", ""), "sar has image, multilook");
    EXPECT_FAILS_SAYING(linking("cfar", "layer = 'multilook'"), "SAR step: this run has no layer");
    EXPECT_FAILS_SAYING(linking("radio", "layer = 'image'"), "takes no link");
    EXPECT_FAILS_SAYING(linking("interferogram", "layer = 'image'"), "needs 2");
    EXPECT_FAILS_SAYING(linking("unwrap", "layer = 'image'"), "a wrapped phase");
}

TEST_P(Chain, ADifferenceIsSignedAndCrossesDevices) {
    const Layer coarse = image("simulation", {{"size", "64"}, {"method", "fft"}}).layer("dirty");
    Layer exact = coarse;
    const std::vector<double> pixels =
        pixels_of(*image("simulation", {{"size", "64"}, {"accuracy", "1e-8"}}).layer("dirty").raster);
    exact.fill(make_raster(Buffer<double, Cpu>::copy_of(pixels), {64, 64}, Reading::largest));
    const Difference found = difference(coarse, exact, false);
    EXPECT_NEAR(found.relative / relative_error(pixels_of(*coarse.raster), pixels), 1, 0.01);
    EXPECT_NEAR(pixels_of(*found.layer.raster)[70], pixels_of(*coarse.raster)[70] - pixels[70], 1e-7);
    EXPECT_EQ(difference(coarse, coarse, false).summary, "identical");
    EXPECT_EQ(difference(coarse, image("simulation", {{"size", "64"}, {"cell", "50arcsec"}}).layer("dirty"), false)
                  .layer.raster,
              nullptr);
}

} // namespace

} // namespace phasor::test
