#include "app/files/recipes.hpp"
#include "core/formats/layers/layer_file.hpp"
#include "core/image/device_raster.hpp"
#include "tests/support/backends.hpp"
#include "tests/support/checks.hpp"
#include "tests/support/files.hpp"

#include <thread>

namespace phasor::test {
namespace {

using Parameters = std::map<std::string, std::string>;

class UnwrapEngine : public BackendTest {
protected:
    static Result unwrap(const std::string& input, const Parameters& parameters = {}) {
        return run("unwrap", input, parameters);
    }
    static double share(const std::string& input, const Parameters& parameters = {}) {
        return measured(unwrap(input, parameters), "right_cycle_share");
    }
    static std::string real(const std::string& name) { return real_data("unwrap/" + name).string(); }

    std::string save(const std::string& name, Shape shape, const std::function<double(int, int)>& value) {
        std::vector<float> values(shape.size());
        for (std::size_t index = 0; index < shape.size(); ++index) {
            values[index] = static_cast<float>(value(shape.pixel(index).row, shape.pixel(index).column));
        }
        write_npy(folder_ / name,
                  {.raster = make_raster(Buffer<float, Cpu>::copy_of(values), shape, Reading::central)});
        return folder_ / name;
    }

    static double ramp(int row, int column) { return 0.9 * row - 1.7 * column + 5; }

    ScratchFolder folder_;
};
ON_BOTH_BACKENDS(UnwrapEngine);

TEST_P(UnwrapEngine, EveryMethodRewrapsToTheInputAndRepeatsItself) {
    for (const char* method : {"flow", "quality", "flood"}) {
        for (const char* goldstein : {"0", "0.7"}) {
            const Parameters parameters{{"method", method},
                                        {"goldstein", goldstein},
                                        {"least-coherence", "0.25"},
                                        {"rows", "301"},
                                        {"columns", "397"}};
            const Result result = unwrap("preset:volcano", parameters);
            const std::vector<double> unwrapped = pixels_of(*result.layer("unwrapped").raster);
            const std::vector<double> wrapped = pixels_of(*result.layer("wrapped").raster);
            const std::vector<double> coherence = pixels_of(*result.layer("coherence").raster);
            int wrong = 0;
            for (std::size_t index = 0; index < wrapped.size(); ++index) {
                wrong += (coherence[index] < 0.25
                              ? std::isnan(unwrapped[index])
                              : std::abs(std::remainder(unwrapped[index] - wrapped[index], 2 * pi)) < 1e-4)
                             ? 0
                             : 1;
            }
            EXPECT_EQ(wrong, 0) << method;
            EXPECT_GT(measured(result, "right_cycle_share"), 0.99) << method;
            EXPECT_EQ(
                relative_error(pixels_of(*unwrap("preset:volcano", parameters).layer("unwrapped").raster), unwrapped),
                0);
        }
    }
}

TEST_P(UnwrapEngine, ThePresetsTeachWhatTheySay) {
    EXPECT_GT(share("preset:rough"), 0.99);
    EXPECT_LT(share("preset:rough", {{"method", "quality"}}), share("preset:rough") - 0.005);
    EXPECT_GT(share("preset:rough", {{"method", "quality"}, {"goldstein", "0.8"}}),
              share("preset:rough", {{"method", "quality"}}));
    EXPECT_GT(share("preset:fault"), 0.998);
    EXPECT_LT(share("preset:fault", {{"method", "flow"}}), 0.996);
}

TEST_P(UnwrapEngine, MasksComponentsAndTheReference) {
    const Shape shape{40, 50};
    const std::string phase = save("phase.npy", shape, [](int row, int column) {
        return ramp(row, column) - 2 * pi * std::floor(ramp(row, column) / (2 * pi));
    });
    const std::string mask = save(
        "mask.npy", shape, [](int row, int column) { return column == 20 || (row == 9 && column == 30) ? 0 : 255; });
    for (const char* method : {"flow", "quality", "flood"}) {
        const Result result = unwrap(phase, {{"method", method},
                                             {"mask", mask},
                                             {"reference", "12, 33"},
                                             {"convert", "height"},
                                             {"ambiguity-height", "50"}});
        EXPECT_EQ(measured(result, "components"), 2);
        EXPECT_EQ(measured(result, "residues"), 0);
        EXPECT_EQ(measured(result, "discontinuities"), 0);
        const std::array places{Pixel{39, 19}, Pixel{3, 20}, Pixel{12, 33}, Pixel{39, 49}};
        EXPECT_THAT(result.layer("components").raster->values_at(places), testing::ElementsAre(1, 0, 2, 2));
        EXPECT_NEAR(result.layer("unwrapped").raster->values_at(places)[0], ramp(39, 19), 1e-4);
        EXPECT_TRUE(std::isnan(result.layer("unwrapped").raster->values_at(places)[1]));
        EXPECT_EQ(result.layer("height").raster->values_at(places)[2], 0);
        EXPECT_NEAR(result.layer("height").raster->values_at(places)[3], (ramp(39, 49) - ramp(12, 33)) * 50 / (2 * pi),
                    1e-3);
    }
    EXPECT_FAILS_SAYING(unwrap(phase, {{"mask", mask}, {"reference", "3,20"}}), "has no data");
    EXPECT_FAILS_SAYING(unwrap(phase, {{"reference", "40,0"}}), "0,0 to 39,49");
}

TEST_P(UnwrapEngine, AVortexIsOneResidueWithACutToTheNearestEdge) {
    const Result result =
        unwrap(save("vortex.npy", {60, 60}, [](int row, int column) { return std::atan2(row - 30.5, column - 9.5); }));
    EXPECT_EQ(measured(result, "residues"), 1);
    EXPECT_EQ(measured(result, "discontinuities"), 10);
    const Pixel square{30, 9};
    EXPECT_EQ(result.layer("residues").raster->values_at(std::span(&square, 1)).front(), 1);
}

TEST_P(UnwrapEngine, ZeroPaddingIsNoDataButFlatGroundIsNot) {
    const auto padded = [](int row, int column) { return column < 20 ? 0 : std::remainder(ramp(row, column), 2 * pi); };
    const auto flat = [](int, int column) { return column < 20 ? 0 : 0.002 * (column - 19) * (column - 19); };
    EXPECT_EQ(measured(unwrap(save("padded.npy", {40, 50}, padded)), "valid_pixels"), 40 * 30);
    EXPECT_EQ(measured(unwrap(save("flat.npy", {40, 50}, flat)), "valid_pixels"), 40 * 50);
    EXPECT_EQ(
        unwrap(save("line.npy", {50, 1}, [](int row, int) { return row % 3; })).layer("unwrapped").raster->shape(),
        (Shape{50, 1}));
}

TEST_P(UnwrapEngine, BadInputIsExplained) {
    const std::string degrees = save("degrees.npy", {20, 30}, [](int row, int column) {
        return std::remainder(ramp(row, column), 2 * pi) / degree;
    });
    EXPECT_FAILS_SAYING(unwrap(degrees), "set phase-unit to degrees");
    EXPECT_EQ(measured(unwrap(degrees, {{"phase-unit", "degrees"}}), "discontinuities"), 0);
    EXPECT_FAILS_SAYING(unwrap(save("empty.npy", {20, 30}, [](int, int) { return NAN; })), "no valid pixel");
    EXPECT_FAILS_SAYING(unwrap("preset:volcano", {{"coherence", degrees}}),
                        "the coherence is 20 x 30, but the phase is 512 x 768");
    EXPECT_FAILS_SAYING(unwrap(degrees, {{"phase-unit", "degrees"}, {"coherence", degrees}}), "between 0 and 1");
    EXPECT_FAILS_SAYING(unwrap(degrees, {{"phase-unit", "degrees"}, {"least-coherence", "0.3"}}), "needs a coherence");
    EXPECT_FAILS_SAYING(unwrap("preset:volcano", {{"quality-window", "4"}}), "an odd number from 3 to 21");
}

TEST_P(UnwrapEngine, PureNoiseFinishesAndCanBeCancelled) {
    EXPECT_GT(measured(unwrap("simulation", {{"best-coherence", "0"}}), "residues"), 0.3 * 511 * 767);

    Recipe recipe = open_recipe("simulation", "unwrap");
    recipe.parameters = {{"best-coherence", "0"}, {"rows", "2000"}, {"columns", "2000"}, {"backend", GetParam()}};
    Progress progress;
    const std::jthread canceller([&](const std::stop_token& stop) {
        while (!stop.stop_requested() &&
               (progress.activity() != std::string("Unwrapping") || progress.fraction() == 0)) {
            std::this_thread::yield();
        }
        progress.cancel();
    });
    EXPECT_FAILS_SAYING(
        find_engine("unwrap").make()->run({find_engine("unwrap").description.parameters, recipe}, progress),
        "cancelled");
}

TEST_P(UnwrapEngine, AgreesWithSnaphuOnSivriceAndWithTheMexicoProduct) {
    SKIP_WITHOUT_REAL_DATA();
    Progress progress;
    const HostArray phase = read_array(real("sivrice/phase.tif"), {}, {}, progress);
    const HostArray cycles = read_array(real("sivrice/snaphu_cycles.tif"), {}, {}, progress);
    const std::string snaphu = save("snaphu.npy", phase.shape, [&](int row, int column) {
        const std::size_t index = phase.shape.index(row, column);
        return phase.numbers.data()[index] + 2 * pi * cycles.numbers.data()[index];
    });
    EXPECT_GT(share(real("sivrice/phase.tif"), {{"truth", snaphu}}), 0.99);
    EXPECT_GT(share(real("mexico/phase.tif"),
                    {{"coherence", real("mexico/coherence.tif")}, {"truth", real("mexico/unwrapped.tif")}}),
              0.998);
}

TEST_P(UnwrapEngine, GeoreferencingCarriesThrough) {
    SKIP_WITHOUT_REAL_DATA();
    Progress progress;
    const PlainFrame before = read_array(real("mexico/phase.tif"), {}, {}, progress).frame;
    const Layer layer = unwrap(real("mexico/phase.tif")).layer("unwrapped");
    EXPECT_THAT(format_position(layer.frame, {0, 0}).value_or(""),
                testing::MatchesRegex("-99\\.[0-9]{4} deg  19\\.[0-9]{4} deg"));
    write_geotiff(folder_ / "out.tif", layer);
    write_envi(folder_ / "out.img", layer);
    for (const char* name : {"out.tif", "out.img"}) {
        const PlainFrame after = read_array(folder_ / name, {}, {}, progress).frame;
        EXPECT_EQ(after.x.name, "Longitude");
        EXPECT_THAT(after.map.value_or(Georeference{}).transform,
                    testing::Pointwise(testing::DoubleEq(), before.map.value_or(Georeference{}).transform));
    }
}

TEST_P(UnwrapEngine, EveryFormatGivesTheSameResult) {
    SKIP_WITHOUT_REAL_DATA();
    const auto from = [&](const std::string& phase, const std::string& coherence, Parameters parameters = {}) {
        parameters["coherence"] = real("formats/" + coherence);
        return pixels_of(*unwrap(real("formats/" + phase), parameters).layer("unwrapped").raster);
    };
    const std::vector<double> isce = from("isce.int", "isce.cor");
    EXPECT_EQ(relative_error(from("roipac.int", "roipac.cor"), isce), 0);
    EXPECT_EQ(relative_error(from("complex_tiled_deflate.tif", "isce.cor"), isce), 0);
    EXPECT_EQ(relative_error(from("gamma_w300.diff", "gamma_w300.cc",
                                  {{"raw-type", "complex64"}, {"width", "300"}, {"byte-order", "big"}}),
                             isce),
              0);
    const Result uavsar =
        unwrap(real("uavsar/uavsar_latlon.int.grd"),
               {{"raw-type", "complex64"}, {"width", "701"}, {"coherence", real("uavsar/uavsar_latlon.cor.grd")}});
    EXPECT_EQ(measured(uavsar, "residues"), 3405);
}

} // namespace
} // namespace phasor::test
