#include "core/base/random.hpp"
#include "core/device/scratch.hpp"
#include "core/formats/layers/layer_file.hpp"
#include "tests/support/backends.hpp"
#include "tests/support/checks.hpp"
#include "tests/support/files.hpp"

namespace phasor::test {
namespace {

using Changes = std::map<std::string, std::string>;
using testing::Contains;
using testing::HasSubstr;

/// Sets a variable of the environment for as long as it lives.
class Variable {
public:
    Variable(const char* name, const std::string& value) : name_(name) { setenv(name, value.c_str(), 1); }
    Variable(const Variable&) = delete;
    Variable& operator=(const Variable&) = delete;
    ~Variable() { unsetenv(name_); }

private:
    const char* name_;
};

void expect_same_layers(const Result& found, const Result& wanted, double tolerance) {
    for (const Layer& layer : wanted.layers) {
        if (layer.raster && layer.name != "error" && layer.name != "rms") {
            EXPECT_LE(relative_error(pixels_of(*found.layer(layer.name).raster), pixels_of(*layer.raster)), tolerance)
                << layer.name << " of " << wanted.plan_summary;
        }
    }
}

class ShortMemory : public BackendTest {
protected:
    /// Runs with and without a limit of `mebibytes`. The limited run must say `words`, and keep to it.
    static std::pair<Result, Result> both(const std::string& engine, const std::string& input, Changes changes,
                                          int mebibytes, const std::string& words, bool all_layers = true) {
        changes["memory-limit"] = std::to_string(mebibytes) + "MiB";
        Result limited = run(engine, input, changes, all_layers);
        EXPECT_THAT(notes_of(limited), Contains(HasSubstr(words))) << input;
        EXPECT_LE(measured(limited, "peak_bytes"), mebibytes * 0x1p20) << input;
        changes.erase("memory-limit");
        return {std::move(limited), run(engine, input, changes, all_layers)};
    }
};
ON_BOTH_BACKENDS(ShortMemory);

TEST_P(ShortMemory, SamplesInChunksGiveTheSameImage) {
    for (Changes changes :
         {Changes{},
          {{"weighting", "briggs"}, {"start-time", "100s"}, {"end-time", "300s"}, {"first-channel", "2"}},
          {{"weighting", "uniform"}, {"method", "w-facets"}, {"facets", "4"}, {"accuracy", "1e-4"}},
          {{"accuracy", "1e-8"}},
          {{"method", "direct"}, {"size", "12"}}}) {
        changes.insert({{"size", "96"},
                        {"cell", "100arcsec"},
                        {"times", "8"},
                        {"channels", "9"},
                        {"duration", "10min"},
                        {"accuracy", "1e-5"}});
        const auto [limited, whole] = both("radio", "simulation", changes, 16, "chunks");
        expect_same_layers(limited, whole, 2 * std::stod(changes["accuracy"]));
        EXPECT_EQ(measured(limited, "samples"), measured(whole, "samples"));
        EXPECT_LT(measured(limited, "error"), std::stod(changes["accuracy"]));
    }
}

TEST_P(ShortMemory, SamplesGiveWayToALargeImage) {
    const Changes changes{{"size", "1400"},  {"cell", "10arcsec"}, {"times", "16"},
                          {"channels", "9"}, {"method", "fft"},    {"check-pixels", "0"}};
    const auto [limited, whole] = both("radio", "simulation", changes, 100, "chunks", false);
    EXPECT_LT(relative_error(pixels_of(*limited.layers[0].raster), pixels_of(*whole.layers[0].raster)), 2e-4);
}

TEST_P(ShortMemory, CleanAndPredictionWorkInChunks) {
    const ScratchFolder folder;
    const std::string picture = folder / "sky.npy";
    write_npy(picture, image("simulation", {{"size", "32"}, {"cell", "100arcsec"}}).layer("psf"));
    const Changes scene{
        {"size", "128"}, {"cell", "100arcsec"}, {"times", "8"}, {"channels", "9"}, {"accuracy", "1e-5"}};
    for (Changes changes :
         {Changes{{"deconvolve", "clean"}, {"sky-width", "3deg"}, {"sources", "4"}, {"sky", "field"}, {"noise", "1Jy"}},
          {{"sky", picture}, {"sky-width", "3200arcsec"}}}) {
        changes.insert(scene.begin(), scene.end());
        const auto [limited, whole] = both("radio", "simulation", changes, 16, "chunks", false);
        EXPECT_LT(relative_error(pixels_of(*limited.layers[0].raster), pixels_of(*whole.layers[0].raster)), 2e-3);
    }
}

TEST_P(ShortMemory, EchoesInBlocksGiveTheSameImageInEveryMode) {
    for (const char* input : {"preset:stripmap", "preset:sliding", "preset:scansar-bursts", "preset:tops"}) {
        const auto [limited, whole] = both("sar", input, {{"looks", "2"}}, 12, "in blocks");
        expect_same_layers(limited, whole, 2e-5);
        EXPECT_NEAR(measured(limited, "entropy"), measured(whole, "entropy"), 1e-3);
    }
}

TEST_P(ShortMemory, AndForRandomSizesAndLimits) {
    Random random(8);
    const auto between = [&](int low, int high) { return static_cast<int>(random.uniform(low, high)); };
    for (int trial = 0; trial < 8; ++trial) {
        const Changes changes{{"pulses", std::to_string(between(1200, 2000))},
                              {"samples", std::to_string(between(800, 1300))},
                              {"squint", std::to_string(between(-300, 300))},
                              {"padding", trial % 2 == 0 ? "auto" : "none"}};
        SCOPED_TRACE(testing::PrintToString(changes));
        const auto [limited, whole] = both("sar", "preset:stripmap", changes, between(3, 7), "in blocks", false);
        expect_same_layers(limited, whole, 2e-5);
    }
}

TEST_P(ShortMemory, EchoesAreFocusedInPlaceWhereThatIsEnough) {
    const auto padded = measured(run("sar", "preset:stripmap", {}, false), "padded_bytes");
    const auto [limited, whole] =
        both("sar", "preset:stripmap", {}, static_cast<int>(1.2 * padded / 0x1p20) + 12, "in place", false);
    expect_same_layers(limited, whole, 1e-6);
}

TEST_P(ShortMemory, StripsOfAMapFindTheSameCells) {
    for (Changes changes : {Changes{},
                            {{"guard", "2,2"}, {"reference", "4,8"}, {"detector", "go"}},
                            {{"guard", "1,0"}, {"reference", "2,1"}, {"row-edges", "stop"}}}) {
        changes.insert({{"pulses", "701"}, {"samples", "997"}, {"movers", "40"}, {"pfa", "1e-3"}});
        const auto [limited, whole] = both("cfar", "preset:map-large", changes, 4, "in strips");
        expect_same_layers(limited, whole, 0);
        ASSERT_EQ(limited.table->rows.size(), whole.table->rows.size());
        for (const char* column : {"row", "column", "snr_db"}) {
            EXPECT_NEAR(figure(limited, 0, column), figure(whole, 0, column), 1e-3);
        }
    }
}

TEST_P(ShortMemory, TheRadarChainWorksInStrips) {
    for (const char* input : {"preset:pulses", "preset:fmcw"}) {
        const auto [limited, whole] = both("cfar", input, {}, 4, "in strips");
        expect_same_layers(limited, whole, 1e-5);
        EXPECT_EQ(measured(limited, "target_count"), measured(whole, "target_count"));
    }
}

TEST_P(ShortMemory, UnwrappingLeavesACardThatIsTooSmall) {
    const Changes small{{"memory-limit", "2MiB"}};
    if (GetParam() == "cpu") {
        EXPECT_FAILS_SAYING(run("unwrap", "preset:volcano", small), "within memory-limit");
        return;
    }
    const Result moved = run("unwrap", "preset:volcano", small, false);
    EXPECT_EQ(moved.backend, "cpu");
    EXPECT_THAT(notes_of(moved), Contains(HasSubstr("runs on the CPU")));
    EXPECT_EQ(measured(moved, "residues"), measured(run("unwrap", "preset:volcano", {}), "residues"));
}

TEST_P(ShortMemory, ACardThatSharesTheHostsMemoryCopiesNoInput) {
    if (GetParam() == "cpu") {
        GTEST_SKIP() << "The CPU never copies its input";
    }
    for (const auto& [engine, input] : {std::pair{"radio", "preset:demo"},
                                        {"sar", "preset:landscape"},
                                        {"cfar", "preset:pulses"},
                                        {"unwrap", "preset:terrain"}}) {
        const Result copied = run(engine, input, {}, false);
        const Variable mapping("PHASOR_MAP_HOST_MEMORY", "1");
        expect_same_layers(run(engine, input, {}, false), copied, 1e-5);
    }
    // What the host writes after loading is what the card then reads.
    const Variable mapping("PHASOR_MAP_HOST_MEMORY", "1");
    auto values = Buffer<Complex<float>, Cpu>::zeroed(1 << 18);
    const auto focuser = make_focuser();
    focuser->load({values.data(), values.size()}, {512, 512});
    values.data()[5] = {10, 0};
    EXPECT_NEAR(focuser->loaded()->statistics().maximum, 20, 1e-4);
}

TEST(ScratchFiles, LeaveNothingBehindAndSayWhenTheyCannotBeMade) {
    const ScratchFolder folder;
    const LimitScope scope({1 << 20, true});
    {
        const Variable place("TMPDIR", folder.path().string());
        auto spilt = host_buffer<float>(1 << 20);
        spilt.data()[12345] = 7;
        EXPECT_TRUE(is_on_disk(spilt.data() + 12345));
        EXPECT_FALSE(is_on_disk(host_buffer<float>(1000).data()));
        EXPECT_TRUE(std::filesystem::is_empty(folder.path()));
        EXPECT_FAILS_SAYING(host_buffer<float>(std::size_t{1} << 50), "of disk in " + folder.path().string());
    }
    const Variable place("TMPDIR", folder / "absent");
    EXPECT_FAILS_SAYING(host_buffer<float>(1 << 20), "no such file");
}

} // namespace

} // namespace phasor::test
