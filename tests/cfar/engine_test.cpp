#include "core/base/random.hpp"
#include "core/formats/layers/layer_file.hpp"
#include "core/image/device_raster.hpp"
#include "tests/support/backends.hpp"
#include "tests/support/checks.hpp"
#include "tests/support/files.hpp"

#include <algorithm>
#include <numeric>

namespace phasor::test {
namespace {

using Parameters = std::map<std::string, std::string>;

class CfarEngine : public BackendTest {
protected:
    static Result detect(const std::string& input, const Parameters& parameters) {
        return run("cfar", input, parameters, false);
    }

    /// On noise alone at a request of 1e-3: the share of cells detected over that request, among those chosen.
    static double pfa_ratio(Parameters parameters, const std::function<bool(Pixel, Shape)>& chosen = {}) {
        parameters.insert({{"movers", "0"}, {"pfa", "1e-3"}, {"pd-trials", "0"}});
        const auto mask = detect("simulation", parameters).layer("mask").raster;
        const auto cells = std::get<std::vector<std::uint8_t>>(mask->to_host());
        double detected = 0;
        double tested = 0;
        for (std::size_t index = 0; index < cells.size(); ++index) {
            if (!chosen || chosen(mask->shape().pixel(index), mask->shape())) {
                detected += cells[index];
                ++tested;
            }
        }
        EXPECT_GT(tested, 4e5);
        return detected / tested / 1e-3;
    }

    static bool lists(const Result& result, double row, double column, double tolerance, std::size_t among = 1000) {
        for (std::size_t index = 0; index < std::min(among, result.table->rows.size()); ++index) {
            if (std::hypot(figure(result, index, "row") - row, figure(result, index, "column") - column) < tolerance) {
                return true;
            }
        }
        return false;
    }

    ScratchFolder folder_;
};
ON_BOTH_BACKENDS(CfarEngine);

TEST_P(CfarEngine, PfaIsAsRequestedInsideAtTheEdgesAndWithChannels) {
    const auto at_an_edge = [](Pixel cell, Shape map) { return cell.column < 8 || cell.column >= map.columns - 8; };
    for (const char* detector : {"os", "ca", "go", "so"}) {
        SCOPED_TRACE(detector);
        EXPECT_NEAR(pfa_ratio({{"detector", detector}, {"pulses", "128"}, {"samples", "8192"}}), 1, 0.15);
        EXPECT_NEAR(pfa_ratio({{"detector", detector}, {"pulses", "65536"}, {"samples", "40"}}, at_an_edge), 1, 0.15);
        EXPECT_NEAR(pfa_ratio({{"detector", detector}, {"pulses", "8192"}, {"samples", "128"}, {"channels", "8"}}), 1,
                    0.15);
        EXPECT_NEAR(pfa_ratio({{"detector", detector},
                               {"pulses", "13"},
                               {"samples", "65536"},
                               {"along", "both"},
                               {"row-edges", "stop"}}),
                    1, 0.15);
    }
}

TEST_P(CfarEngine, PfaIsAsRequestedThroughTheChain) {
    for (const char* detector : {"os", "ca", "go", "so"}) {
        for (Parameters chain : std::vector<Parameters>{
                 {{"input-kind", "pulses"}, {"pulses", "16"}, {"samples", "131072"}},
                 {{"input-kind", "pulses"},
                  {"pulses", "16"},
                  {"samples", "131072"},
                  {"along", "doppler"},
                  {"guard", "0"},
                  {"reference", "2"}},
                 {{"input-kind", "pulses"},
                  {"pulses", "64"},
                  {"samples", "32768"},
                  {"along", "doppler"},
                  {"reference", "8"}},
                 {{"input-kind", "pulses"},
                  {"pulses", "64"},
                  {"samples", "32768"},
                  {"along", "both"},
                  {"mti", "three-pulse"}},
                 {{"input-kind", "pulses"},
                  {"pulses", "8192"},
                  {"samples", "256"},
                  {"chirp-rate", "6e10"},
                  {"clutter", "ground"}},
                 {{"input-kind", "fmcw"}, {"pulses", "4096"}, {"samples", "256"}, {"channels", "3"}}}) {
            chain["detector"] = detector;
            EXPECT_NEAR(pfa_ratio(chain), 1, 0.15) << testing::PrintToString(chain);
        }
    }
}

TEST_P(CfarEngine, TheChainPutsTargetsWhereTheyAreWithTheirSnr) {
    for (const char* kind : {"pulses", "fmcw"}) {
        const Result result = detect("simulation", {{"input-kind", kind},
                                                    {"arrangement", "pair"},
                                                    {"separation", "100"},
                                                    {"snr", "30"},
                                                    {"range-window", "none"},
                                                    {"doppler-window", "none"},
                                                    {"mti", "none"},
                                                    {"sample-rate", "1MHz"},
                                                    {"chirp-rate", "3e10"},
                                                    {"prf", "1kHz"},
                                                    {"carrier", "3GHz"}});
        const bool is_fmcw = kind == std::string("fmcw");
        const double cell = is_fmcw ? 256 : 240;
        EXPECT_NEAR(figure(result, 0, "power_db"), 42.04, 0.2);
        EXPECT_NEAR(figure(result, 0, "column"), cell, 0.3);
        EXPECT_NEAR(figure(result, 0, "range_m") / (speed_of_light / 2 * cell * (is_fmcw ? 1e6 / 512 / 3e10 : 1e-6)), 1,
                    2e-3);
        EXPECT_NEAR(figure(result, 0, "range_rate_mps"), (is_fmcw ? 1 : -1) * 250 * speed_of_light / 6e9, 0.3);
        EXPECT_EQ(measured(result, "hits"), 2);
    }
}

TEST_P(CfarEngine, SlowTargetsKeepTheirSpeedAndRangeThroughMti) {
    for (const double bin : {0.6, 1.1, 2.0, -3.3}) {
        std::vector<Complex<float>> samples;
        Random random(4);
        for (int index = 0; index < 16 * 600; ++index) {
            const auto [pulse, sample] = Shape{16, 600}.pixel(index);
            const double time = (sample - 250.25) / 1e7; // from the middle of a pulse of 100 samples
            samples.push_back(unit_noise(random));
            samples.back() +=
                unit_phasor<float>(4e11 * time * time + bin * pulse / 16) * (std::abs(time) < 5e-6 ? 30.0F : 0.0F);
        }
        write_npy(folder_ / "slow.npy",
                  {.raster = make_raster(Buffer<Complex<float>, Cpu>::copy_of(samples), {16, 600}, Reading::decibels)});
        const Result result = detect(folder_ / "slow.npy", {{"input-kind", "pulses"},
                                                            {"sample-rate", "10MHz"},
                                                            {"pulse-length", "10us"},
                                                            {"chirp-rate", "0.8MHz/us"},
                                                            {"along", "both"}});
        EXPECT_NEAR(figure(result, 0, "doppler_bin"), bin, 0.05);
        EXPECT_NEAR(figure(result, 0, "column"), 200.25, 0.05);
    }
}

TEST_P(CfarEngine, ZeroMarginsAndInfiniteCellsAreNoData) {
    auto powers = std::get<std::vector<float>>(detect("simulation", {{"movers", "0"}}).layer("map").raster->to_host());
    for (std::ptrdiff_t row = 0; row < 64; ++row) {
        std::fill_n(powers.begin() + 512 * row, 100, 0);
    }
    powers[300] = HUGE_VALF;
    powers[306] = 300;
    write_npy(folder_ / "map.npy",
              {.raster = make_raster(Buffer<float, Cpu>::copy_of(powers), {64, 512}, Reading::largest)});
    const Result result = detect(folder_ / "map.npy", {{"scale", "power"}, {"detector", "so"}, {"pfa", "1e-7"}});
    EXPECT_EQ(measured(result, "detected_cells"), 1);
    EXPECT_TRUE(lists(result, 0, 306, 0.5));
    EXPECT_THAT(notes_of(result), testing::ElementsAre(testing::HasSubstr("6,400 zeros")));
}

TEST_P(CfarEngine, ThePresetsTeachWhatTheySay) {
    EXPECT_EQ(measured(detect("preset:masking", {{"detector", "ca"}}), "hits"), 1);
    EXPECT_EQ(measured(detect("preset:masking", {}), "hits"), 2);
    const double with_go = measured(detect("preset:clutter-edge", {}), "false_alarms");
    for (const char* other : {"os", "ca", "so"}) {
        EXPECT_GT(measured(detect("preset:clutter-edge", {{"detector", other}}), "false_alarms"), 1.5 * with_go)
            << other;
    }
    const Result chain = run("cfar", "preset:pulses", {{"pfa", "1e-3"}});
    EXPECT_EQ(measured(chain, "misses"), 0);
    EXPECT_LT(measured(chain, "pfa_low"), 1e-3);
    EXPECT_GT(measured(chain, "pfa_high"), 1e-3);
    EXPECT_LT(chain.layer("mti").statistics.maximum, chain.layer("range").statistics.maximum - 15);
}

TEST_P(CfarEngine, PdByMonteCarloFollowsTheory) {
    for (const char* detector : {"os", "ca", "go", "so"}) {
        for (const auto& [fluctuation, channels] :
             {std::pair{"steady", "1"}, {"swerling", "1"}, {"steady", "4"}, {"swerling", "4"}}) {
            const Chart chart = detect("simulation", {{"detector", detector},
                                                      {"fluctuation", fluctuation},
                                                      {"channels", channels},
                                                      {"pd-trials", "10000"}})
                                    .charts.at(0);
            EXPECT_THAT(chart.series[0].y, testing::Pointwise(testing::DoubleNear(0.02), chart.series[1].y));
            EXPECT_LT(chart.series[1].y.front(), 0.1);
            EXPECT_GT(chart.series[1].y.back(), 0.98);
        }
    }
}

TEST_P(CfarEngine, EveryScaleOfAMapGivesTheSameMask) {
    const Result simulated = detect("simulation", {{"pfa", "1e-2"}});
    const auto powers = std::get<std::vector<float>>(simulated.layer("map").raster->to_host());
    for (const std::string scale : {"power", "amplitude", "db"}) {
        std::vector<float> values = powers;
        std::ranges::transform(powers, values.begin(), [&](float power) {
            return scale == "db" ? 10 * std::log10(power) : scale == "power" ? power : std::sqrt(power);
        });
        write_npy(folder_ / "map.npy",
                  {.raster = make_raster(Buffer<float, Cpu>::copy_of(values), {64, 512}, Reading::largest)});
        EXPECT_EQ(pixels_of(*detect(folder_ / "map.npy", {{"pfa", "1e-2"}, {"scale", scale}}).layer("mask").raster),
                  pixels_of(*simulated.layer("mask").raster));
    }
    EXPECT_FAILS_SAYING(detect(folder_ / "map.npy", {}), "set scale");
    EXPECT_FAILS_SAYING(detect(folder_ / "map.npy", {{"scale", "power"}}), "negative values");
    EXPECT_FAILS_SAYING(detect(folder_ / "map.npy", {{"shape", "3,5"}}), "whose product is 32768");
}

TEST_P(CfarEngine, WhatDoesNotFitGetsItsAllowedValues) {
    EXPECT_FAILS_SAYING(detect("preset:masking", {{"reference", "78"}}),
                        "160 columns: guard plus reference is 80 there, and may be 79 at most");
    EXPECT_FAILS_SAYING(detect("preset:masking", {{"along", "doppler"}, {"reference", "16"}}), "may be 15 at most");
    EXPECT_FAILS_SAYING(detect("preset:masking", {{"rank", "33"}}), "give 1 to 32");
    EXPECT_FAILS_SAYING(detect("preset:masking", {{"pfa", "0"}}), "give 1e-15 to 0.5");
    EXPECT_FAILS_SAYING(detect("preset:masking", {{"reference", "0"}}), "it may have 2 to");
}

TEST_P(CfarEngine, FindsTheMoversOfTheTiFrame) {
    SKIP_WITHOUT_REAL_DATA();
    const Result result = detect(real_data("cfar/ti_fmcw.npy").string(), {{"input-kind", "fmcw"}});
    for (const auto& [doppler, range] : {std::pair{7, 60}, {-6, 61}, {-10, 60}}) {
        EXPECT_TRUE(lists(result, 64 + doppler, range, 0.75, 15)) << doppler;
    }
    EXPECT_FAILS_SAYING(detect(real_data("cfar/ti_fmcw.npy").string(), {}), "set input-kind");
}

TEST_P(CfarEngine, FindsTheShipsInEnglishBay) {
    SKIP_WITHOUT_REAL_DATA();
    const Result focused = run("sar", real_data("sar/radarsat1/english_bay.mat").string(),
                               {{"carrier", "5.3GHz"},
                                {"sample-rate", "32.317MHz"},
                                {"prf", "1256.98Hz"},
                                {"pulse-length", "41.75us"},
                                {"chirp-rate", "-0.72135e12"},
                                {"speed", "7062"},
                                {"near-range", "990384"}},
                               false);
    write_npy(folder_ / "bay.npy", focused.layers.front());
    const Result result =
        detect(folder_ / "bay.npy", {{"guard", "12,12"}, {"pfa", "1e-9"}, {"row-edges", "stop"}, {"join", "5"}});
    // The image's grid is free to move, so the ships are placed from the brightest.
    const double row = figure(result, 0, "row") - 874;
    const double column = figure(result, 0, "column") - 818;
    EXPECT_LT(std::hypot(row, column), 120);
    EXPECT_TRUE(lists(result, row + 582, column + 1044, 5, 10));
    EXPECT_TRUE(lists(result, row + 611, column + 1164, 12, 10)); // it has two peaks
}

TEST_P(CfarEngine, ProcessesMountaintop) {
    SKIP_WITHOUT_REAL_DATA();
    Parameters radar{
        {"input-kind", "pulses"}, {"variable", "cpi1"},      {"shape", "16,403,14"}, {"axes", "pulse,sample,channel"},
        {"sample-rate", "1MHz"},  {"pulse-length", "100us"}, {"chirp-rate", "5e9"},  {"mti", "none"}};
    radar.insert({{"range-window", "none"}, {"doppler-window", "none"}});
    const Result result = detect(real_data("cfar/mountaintop_t38.mat").string(), radar);
    const Raster& map = *result.layer("map").raster;
    EXPECT_EQ(map.shape(), (Shape{16, 304}));
    // The strongest gate, over all pulses and elements, from a matched filter in NumPy.
    const auto gate = std::get<std::vector<float>>(map.crop({{0, 156}, {16, 1}}));
    EXPECT_NEAR(10 * std::log10(std::reduce(gate.begin(), gate.end())), 106.850, 0.01);
}

} // namespace
} // namespace phasor::test
