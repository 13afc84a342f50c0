// Inputs as other radars and programs write them. Each is built here from the physics, and not by the simulator.

#include "core/base/random.hpp"
#include "core/formats/layers/layer_file.hpp"
#include "core/image/device_raster.hpp"
#include "tests/support/array_builder.hpp"
#include "tests/support/backends.hpp"
#include "tests/support/checks.hpp"
#include "tests/support/files.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace phasor::test {
namespace {

using Parameters = std::map<std::string, std::string>;
using Samples = std::vector<Complex<float>>;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

constexpr Shape chirps{32, 128};
constexpr Shape pulses{32, 512};

Parameters with(Parameters parameters, const auto& changes) {
    for (const auto& [name, value] : changes) {
        parameters[name] = value;
    }
    return parameters;
}

Parameters fmcw_radar(double slope) {
    return {{"input-kind", "fmcw"}, {"sample-rate", "5MHz"}, {"prf", "10kHz"},
            {"carrier", "77GHz"},   {"pfa", "1e-8"},         {"chirp-rate", fmt::format("{}", slope)}};
}

Parameters pulse_radar(double slope) {
    return {{"input-kind", "pulses"},
            {"sample-rate", "10MHz"},
            {"pulse-length", "10us"},
            {"pfa", "1e-8"},
            {"chirp-rate", fmt::format("{}", slope)}};
}

Samples noise(Shape shape, int seed = 1) {
    Samples samples(shape.size());
    Random random(seed);
    std::ranges::generate(samples, [&] { return unit_noise(random); });
    return samples;
}

/// What was sent times the conjugate of what came back.
Samples with_beat(Samples samples, double slope, double range, double speed, float amplitude = 10) {
    for (std::size_t index = 0; index < samples.size(); ++index) {
        const auto [chirp, sample] = chirps.pixel(index);
        const double delay = 2 * (range + speed * chirp / 1e4) / speed_of_light;
        samples[index] += unit_phasor<float>((77e9 + slope * sample / 5e6) * delay) * amplitude;
    }
    return samples;
}

Samples with_echo(Samples samples, double slope, double centre, double range, float amplitude = 1) {
    for (std::size_t index = 0; index < samples.size(); ++index) {
        const auto [pulse, sample] = pulses.pixel(index);
        const double time = sample / 1e7 - 2 * range / speed_of_light - 5e-6; // from the middle of the echo
        if (std::abs(time) < 5e-6) {
            samples[index] += unit_phasor<float>(slope / 2 * time * time + centre * time + pulse / 4.0) * amplitude;
        }
    }
    return samples;
}

Samples swapped(Samples samples) {
    std::ranges::for_each(samples, [](Complex<float>& sample) { std::swap(sample.re, sample.im); });
    return samples;
}

template <class Convert>
std::vector<float> real_values(const Samples& samples, Convert convert) {
    std::vector<float> values(samples.size());
    std::ranges::transform(samples, values.begin(), convert);
    return values;
}

class CfarRecording : public BackendTest {
protected:
    template <class T>
    Result detect(const std::vector<T>& values, Shape shape, Parameters parameters, bool all_layers = false) {
        const std::string path = folder_ / fmt::format("{}.npy", files_++);
        write_npy(path, {.raster = make_raster(Buffer<T, Cpu>::copy_of(values), shape, Reading::decibels)});
        parameters["pd-trials"] = "0";
        return run("cfar", path, parameters, all_layers);
    }

    static void expect_the_one_target(const Result& result) {
        ASSERT_EQ(measured(result, "target_count"), 1);
        EXPECT_NEAR(figure(result, 0, "range_m"), 5, 0.02);
        EXPECT_NEAR(figure(result, 0, "range_rate_mps"), 2, 0.03);
        EXPECT_THAT(notes_of(result), IsEmpty());
    }

private:
    ScratchFolder folder_;
    int files_ = 0;
};
ON_BOTH_BACKENDS(CfarRecording);

TEST_P(CfarRecording, ChirpsOfEitherSignGiveTheTargetsRangeAndSpeed) {
    for (const double slope : {30e12, -30e12}) {
        const Samples beat = with_beat(noise(chirps), slope, 5, 2);
        expect_the_one_target(detect(beat, chirps, fmcw_radar(slope)));
        expect_the_one_target(detect(real_values(beat, &Complex<float>::re), chirps, fmcw_radar(slope)));
        const Result simulated = run("cfar", "preset:fmcw", {{"chirp-rate", fmt::format("{}", slope)}}, false);
        EXPECT_EQ(measured(simulated, "misses"), 0);
    }
}

TEST_P(CfarRecording, SwappedIAndQAreNamedAndTheRemedyMendsThem) {
    for (const double slope : {30e12, -30e12}) {
        const Samples beat = swapped(with_beat(noise(chirps), slope, 5, 2));
        const Result wrong = detect(beat, chirps, fmcw_radar(slope));
        EXPECT_THAT(notes_of(wrong), ElementsAre(HasSubstr("I and Q are probably swapped")));
        expect_the_one_target(detect(beat, chirps, with(fmcw_radar(slope), remedies_of(wrong))));
    }
    const Parameters swapping = with(fmcw_radar(30e12), Remedy{{"swap-iq", "yes"}});
    const Samples right = with_beat(noise(chirps), 30e12, 5, 2);
    EXPECT_EQ(remedies_of(detect(right, chirps, swapping)), (Remedy{{"swap-iq", "no"}}));
    EXPECT_FAILS_SAYING(detect(real_values(right, &Complex<float>::re), chirps, swapping), "these are real");
    EXPECT_THAT(notes_of(detect(with_beat(right, 30e12, 20, 1, 20), chirps, fmcw_radar(30e12))), IsEmpty());
}

TEST_P(CfarRecording, ALobeThatWrapsRoundInRangeIsNoTarget) {
    constexpr double cell = speed_of_light / 2 * 5e6 / 128 / 30e12;
    for (const char* thresholds : {"on-demand", "always"}) {
        const Parameters radar = with(fmcw_radar(30e12), Remedy{{"threshold-map", thresholds}});
        for (const double column : {0.0, 0.3, 1.4, 125.6, 127.0}) {
            const Result result = detect(with_beat(noise(chirps), 30e12, column * cell, 0), chirps, radar);
            EXPECT_EQ(measured(result, "target_count"), 1) << column;
            EXPECT_NEAR(figure(result, 0, "column"), column, 0.5);
            const auto other_end = result.layer("mask").raster->crop({{16, column < 64 ? 127 : 0}, {1, 1}});
            EXPECT_THAT(std::get<std::vector<std::uint8_t>>(other_end), ElementsAre(0)) << column;
        }
        const Samples both = with_beat(with_beat(noise(chirps), 30e12, 0, 0), 30e12, 124 * cell, 0, 1);
        const Result result = detect(both, chirps, radar);
        ASSERT_EQ(measured(result, "target_count"), 2);
        EXPECT_NEAR(figure(result, 1, "column"), 124, 0.2);
    }
}

TEST_P(CfarRecording, DeadAndUnequalChannelsKeepThePfa) {
    constexpr Shape cube{1024 * 4, 256};
    struct Case {
        std::array<float, 4> gains;
        float offset;
        const char* words;
    };
    for (const auto& [gains, offset, words] :
         {Case{{0, 0, 1, 0}, 0, "3 of the 4 channels are dead, and left out: 0, 1, 3"},
          Case{{1, 0, 1, 1}, 0.01F, "1 of the 4 channels is dead"},
          Case{{1, 1e-3F, 1e-3F, 1}, 0, "noise differs by 60."}, Case{{1, 0.2F, 3, 0.7F}, 0, "noise differs by 23."}}) {
        Samples samples = noise(cube);
        for (std::size_t index = 0; index < samples.size(); ++index) {
            samples[index] = samples[index] * gains.at(cube.pixel(index).row % 4);
            samples[index].re += offset;
        }
        const Parameters folded{{"shape", "1024,4,256"}, {"axes", "pulse,channel,sample"}, {"pfa", "3e-3"}};
        for (const Result& result :
             {detect(samples, cube, with(folded, Remedy{{"input-kind", "fmcw"}})), detect(samples, cube, folded),
              detect(real_values(samples, &Complex<float>::norm), cube, with(folded, Remedy{{"scale", "power"}}))}) {
            EXPECT_NEAR(measured(result, "detected_cells") / (3e-3 * 1024 * 256), 1, 0.2) << words;
            EXPECT_THAT(notes_of(result), ElementsAre(HasSubstr(words)));
        }
    }
    for (const int count : {8, 32, 1024}) {
        const Shape equal{count * 4, 64};
        EXPECT_THAT(
            notes_of(detect(noise(equal), equal, {{"input-kind", "fmcw"}, {"shape", fmt::format("{},4,64", count)}})),
            IsEmpty());
    }
}

TEST_P(CfarRecording, ANoisyChannelDoesNotHideTheTargetOfTheOthers) {
    constexpr Shape cube{chirps.rows * 4, chirps.columns};
    const Samples beat = with_beat(Samples(chirps.size()), 30e12, 5, 2, 0.3F);
    for (const std::array<float, 4> gains : {std::array<float, 4>{1, 1, 60, 1}, {100, 100, 100, 1}}) {
        Samples samples = noise(cube);
        for (std::size_t index = 0; index < samples.size(); ++index) {
            const auto [row, column] = cube.pixel(index);
            samples[index] = samples[index] * gains.at(row % 4);
            samples[index] += beat[chirps.index(row / 4, column)];
        }
        const Result result = detect(samples, cube, with(fmcw_radar(30e12), Remedy{{"shape", "32,4,128"}}));
        ASSERT_EQ(measured(result, "target_count"), 1);
        EXPECT_NEAR(figure(result, 0, "range_m"), 5, 0.1);
        EXPECT_THAT(notes_of(result), ElementsAre(HasSubstr("noise differs")));
    }
}

TEST_P(CfarRecording, AChannelOfRareFlipsIsDead) {
    constexpr Shape cube{chirps.rows * 2, chirps.columns};
    Samples samples = noise(cube);
    for (std::size_t index = 0; index < samples.size(); ++index) {
        if (cube.pixel(index).row % 2 == 1) {
            samples[index] = {samples[index].re > 1.6F ? 0.01F : 0, 0};
        }
    }
    EXPECT_THAT(notes_of(detect(samples, cube, {{"input-kind", "fmcw"}, {"shape", "32,2,128"}})),
                ElementsAre(HasSubstr("dead, and left out: 1 ")));
}

TEST_P(CfarRecording, CopiedAndStuckChannelsKeepThePfa) {
    constexpr Shape cube{1024 * 4, 256};
    Samples samples = noise(cube);
    for (int row = 0; row < cube.rows; row += 4) {
        for (int column = 0; column < cube.columns; ++column) {
            samples[cube.index(row + 1, column)] = {static_cast<float>(column % 7), 0};
            samples[cube.index(row + 2, column)] = samples[cube.index(row + 3, column)] =
                samples[cube.index(row, column)];
        }
    }
    const Result result = detect(samples, cube, {{"input-kind", "fmcw"}, {"shape", "1024,4,256"}, {"pfa", "3e-3"}});
    EXPECT_NEAR(measured(result, "detected_cells") / (3e-3 * 1024 * 256), 1, 0.2);
    EXPECT_THAT(notes_of(result),
                ElementsAre(HasSubstr("dead, and left out: 1 "), HasSubstr("copied from another, and left out: 2, 3")));
}

TEST_P(CfarRecording, PatchesOfZerosCountAsMissingCellsDo) {
    constexpr Shape map{128, 128};
    const auto masked_with = [&](float mark) {
        std::vector<float> powers = real_values(noise(map), &Complex<float>::norm);
        for (std::size_t index = 0; index < powers.size(); ++index) {
            const auto [row, column] = map.pixel(index);
            powers[index] = column < 2 || (row / 16 % 2 == 1 && column / 16 % 3 == 1) ? mark : powers[index];
        }
        return pixels_of(*detect(powers, map, {{"scale", "power"}, {"pfa", "1e-2"}}).layer("mask").raster);
    };
    EXPECT_EQ(masked_with(0), masked_with(NAN));
}

TEST_P(CfarRecording, ALastAxisOfTwoIsTheBeatSignalsIAndQ) {
    std::vector<float> parts;
    for (const Complex<float> sample : with_beat(noise(chirps), 30e12, 5, 2)) {
        parts.insert(parts.end(), {sample.re, sample.im});
    }
    const ScratchFolder folder;
    expect_the_one_target(run("cfar", folder.write("a.npy", npy("<f4", "32, 128, 2", false, stored_as<float>(parts))),
                              fmcw_radar(30e12)));
}

TEST_P(CfarRecording, ABandOffZeroIsNamedAndItsCentreGivesTheRange) {
    for (const auto& [slope, centre] :
         {std::pair{4e11, 2e6}, {-4e11, -2e6}, {8e11, 4e6}, {4e11, -0.7e6}, {2e11, 3.3e6}}) {
        SCOPED_TRACE(fmt::format("{} around {}", slope, centre));
        const Samples echoes = with_echo(noise(pulses), slope, centre, 4000);
        const Result wrong = detect(echoes, pulses, pulse_radar(slope));
        EXPECT_THAT(notes_of(wrong), ElementsAre(HasSubstr("band is centred on")));
        EXPECT_NEAR(figure(detect(echoes, pulses, with(pulse_radar(slope), remedies_of(wrong))), 0, "range_m"), 4000,
                    15);
        const Result right =
            detect(echoes, pulses, with(pulse_radar(slope), Remedy{{"band-centre", fmt::format("{}", centre)}}));
        EXPECT_NEAR(figure(right, 0, "range_m"), 4000, 2);
        EXPECT_THAT(notes_of(right), IsEmpty());
    }
}

TEST_P(CfarRecording, APulseOfTheWrongSignOrWithSwappedIAndQIsNamed) {
    const Parameters off_centre = with(pulse_radar(4e11), Remedy{{"band-centre", "2MHz"}});
    for (const auto& [echoes, radar, mended] :
         {std::tuple{with_echo(noise(pulses), -4e11, 0, 4000), pulse_radar(4e11), "chirp-rate"},
          {with_echo(noise(pulses), -4e11, -2e6, 4000), pulse_radar(4e11), "band-centre"},
          {swapped(with_echo(noise(pulses), 4e11, 2e6, 4000)), off_centre, "swap-iq"}}) {
        const Remedy remedy = remedies_of(detect(echoes, pulses, radar));
        EXPECT_TRUE(remedy.contains(mended)) << mended;
        const Result right = detect(echoes, pulses, with(radar, remedy));
        EXPECT_NEAR(figure(right, 0, "range_m"), 4000, 2);
        EXPECT_NEAR(figure(right, 0, "doppler_bin"), 8, 0.1);
        EXPECT_THAT(notes_of(right), IsEmpty());
    }
}

TEST_P(CfarRecording, RightPulsesAreNotDoubtedInAnyScene) {
    Random random(5);
    for (int trial = 0; trial < 100; ++trial) {
        const double slope = random.uniform(1e11, 1e12) * (trial % 2 == 0 ? 1 : -1);
        const double middle = random.uniform(-1000, 7000); // some echoes are cut by the ends
        const double spread = trial % 3 == 0 ? 60 : 1500;
        Samples echoes = noise(pulses, trial);
        for (int target = 0; target < trial % 7; ++target) {
            echoes = with_echo(echoes, slope, 0, middle + random.uniform(0, spread),
                               static_cast<float>(std::pow(10, random.uniform(-1, trial % 4))));
        }
        EXPECT_THAT(notes_of(detect(echoes, pulses, pulse_radar(slope))), IsEmpty()) << trial;
    }
    for (const char* clutter : {"ground", "edge", "spiky"}) {
        const Result simulated =
            run("cfar", "simulation", with(pulse_radar(4e11), Remedy{{"clutter", clutter}, {"snr", "35"}}));
        const auto echoes = std::get<Samples>(simulated.layer("raw").raster->to_host());
        EXPECT_THAT(notes_of(detect(echoes, {64, 512}, pulse_radar(4e11))), IsEmpty()) << clutter;
    }
}

TEST_P(CfarRecording, OnlyTheLevelsDependOnTheInputsScale) {
    const Samples beat = with_beat(noise(chirps), 30e12, 5, 2);
    const Samples echoes = with_echo(noise(pulses), 4e11, 0, 4000);
    Samples image = noise(chirps);
    image[chirps.index(9, 70)] = {300, 0};
    const auto results_at = [&](double gain) {
        const auto times_gain = [&](Samples samples) {
            std::ranges::for_each(samples, [&](Complex<float>& one) { one = one * static_cast<float>(gain); });
            return samples;
        };
        const auto real_map = [&](const char* scale, auto convert) {
            return detect(
                real_values(image, [&](Complex<float> cell) { return static_cast<float>(convert(cell.norm())); }),
                chirps, {{"scale", scale}}, true);
        };
        return std::array{detect(times_gain(beat), chirps, fmcw_radar(30e12), true),
                          detect(times_gain(echoes), pulses, pulse_radar(4e11), true),
                          detect(times_gain(image), chirps, {}, true),
                          real_map("amplitude", [&](double power) { return std::sqrt(power) * gain; }),
                          real_map("db", [&](double power) { return 10 * std::log10(power * gain * gain); }),
                          real_map("power", [&](double power) { return power * gain; })};
    };
    const auto plain = results_at(1);
    Random random(3);
    std::vector<double> gains{1e-30, 1e30};
    std::generate_n(std::back_inserter(gains), 10, [&] { return std::pow(10, random.uniform(-30, 30)); });
    for (const double gain : gains) {
        const auto scaled = results_at(gain);
        for (std::size_t kind = 0; kind < plain.size(); ++kind) {
            SCOPED_TRACE(fmt::format("input {} times {}", kind, gain));
            const Result& found = scaled.at(kind);
            const Result& wanted = plain.at(kind);
            const double gain_db = (kind + 1 == plain.size() ? 10 : 20) * std::log10(gain);
            EXPECT_EQ(pixels_of(*found.layer("mask").raster), pixels_of(*wanted.layer("mask").raster));
            EXPECT_NEAR(figure(found, 0, "snr_db"), figure(wanted, 0, "snr_db"), 0.01);
            EXPECT_NEAR(figure(found, 0, "power_db"), figure(wanted, 0, "power_db") + gain_db, 0.01);
            EXPECT_EQ(notes_of(found), notes_of(wanted));
            for (const Layer& layer : wanted.layers) {
                EXPECT_NEAR(found.layer(layer.name).statistics.maximum,
                            layer.statistics.maximum + (layer.unit == "dB" ? gain_db : 0), 0.01)
                    << layer.name;
            }
            EXPECT_NEAR(10 * std::log10(std::ranges::max(pixels_of(*found.layer("map").raster))),
                        wanted.layer("map").statistics.maximum + gain_db, 0.01);
        }
    }
}

TEST_P(CfarRecording, AFileThatGivesDecibelsAsItsUnitNeedsNoScale) {
    std::vector<float> levels =
        real_values(noise(chirps), [](Complex<float> cell) { return 10 * std::log10(cell.norm()); });
    levels[chirps.index(9, 70)] = 30;
    const ScratchFolder folder;
    folder.write("map.bin", std::string(reinterpret_cast<const char*>(levels.data()), levels.size() * sizeof(float)));
    const std::string path = folder.write("map.vrt", R"(<VRTDataset rasterXSize="128" rasterYSize="32">
        <VRTRasterBand dataType="Float32" band="1" subClass="VRTRawRasterBand"><UnitType>dB</UnitType>
        <SourceFilename relativeToVRT="1">map.bin</SourceFilename></VRTRasterBand></VRTDataset>)");
    const Result result = run("cfar", path, {{"pfa", "1e-8"}}, false);
    ASSERT_EQ(measured(result, "target_count"), 1);
    EXPECT_NEAR(figure(result, 0, "power_db"), 30, 1e-3);
    EXPECT_THAT(notes_of(result), IsEmpty());
}

TEST_P(CfarRecording, OneOutlyingCellLeavesTheRestOfAMapInDecibels) {
    std::vector<float> levels =
        real_values(noise(chirps), [](Complex<float> cell) { return 10 * std::log10(cell.norm()); });
    levels[chirps.index(9, 70)] = 30;
    for (const float outlier : {-9999.0F, 250.0F, 380.0F, 500.0F, 760.0F, 9999.0F}) {
        levels[chirps.index(25, 5)] = outlier;
        const Result result = detect(levels, chirps, {{"scale", "db"}, {"pfa", "1e-8"}});
        const int count = static_cast<int>(measured(result, "target_count"));
        ASSERT_THAT(count, testing::AnyOf(1, 2)) << outlier;
        EXPECT_NEAR(figure(result, count - 1, "power_db"), 30, 1e-3) << outlier;
    }
}

TEST_P(CfarRecording, AMapWithAStatedScaleIsNotJoinedToASibling) {
    std::vector<float> powers = real_values(noise(chirps), &Complex<float>::norm);
    powers[chirps.index(9, 70)] = 1000;
    const ScratchFolder folder;
    for (const std::string name : {"re_run", "im_run"}) {
        folder.write(name + ".tif", tiff({{.rows = 32, .columns = 128, .data = stored_as<float>(powers)}}));
        folder.write(name + ".img", stored_as<float>(powers));
        folder.write(name + ".hdr", envi_header(32, 128, 4));
    }
    for (const char* name : {"re_run.tif", "re_run.img"}) {
        const Result result = run("cfar", folder / name, {{"scale", "power"}, {"pfa", "1e-8"}}, false);
        EXPECT_NEAR(figure(result, 0, "power_db"), 30, 1e-3) << name;
    }
    EXPECT_THAT(notes_of(detect(noise(chirps), chirps, {{"scale", "db"}})), ElementsAre(HasSubstr("not applied")));
}

TEST_P(CfarRecording, OnlyDopplerWraps) {
    Samples image = noise(chirps);
    image[chirps.index(0, 40)] = image[chirps.index(31, 40)] = {100, 0};
    const Parameters box{{"along", "both"}, {"pfa", "1e-8"}};
    EXPECT_EQ(measured(detect(image, chirps, box), "target_count"), 2);
    EXPECT_EQ(measured(detect(image, chirps, with(box, Remedy{{"row-edges", "wrap"}})), "target_count"), 1);

    constexpr double fastest = speed_of_light / 77e9 * 1e4 / 4;
    const Samples beat = with_beat(noise(chirps), 30e12, 5, 0.97 * fastest);
    EXPECT_EQ(measured(detect(beat, chirps, with(fmcw_radar(30e12), box)), "target_count"), 1);
}

TEST_P(CfarRecording, ARealCaptureWithOneLiveReceiverIsThatReceiver) {
    SKIP_WITHOUT_REAL_DATA();
    const Result result = run("cfar", real_data("cfar/awr1243_one_live.bin").string(),
                              {{"input-kind", "fmcw"},
                               {"raw-type", "complex-uint16"},
                               {"width", "1024"},
                               {"shape", "256,256,4"},
                               {"axes", "pulse,sample,channel"}},
                              false);
    EXPECT_THAT(notes_of(result), testing::Contains(HasSubstr("left out: 0, 1, 3")));
    EXPECT_EQ(measured(result, "target_count"), 17);
}

TEST_P(CfarRecording, RealRadarsAreNotDoubted) {
    SKIP_WITHOUT_REAL_DATA();
    EXPECT_THAT(notes_of(run("cfar", real_data("cfar/ti_fmcw.npy").string(), {{"input-kind", "fmcw"}}, false)),
                IsEmpty());
    Parameters radar{
        {"input-kind", "pulses"}, {"variable", "cpi1"},      {"shape", "16,403,14"}, {"axes", "pulse,sample,channel"},
        {"sample-rate", "1MHz"},  {"pulse-length", "100us"}, {"chirp-rate", "5e9"}};
    const std::string mountaintop = real_data("cfar/mountaintop_t38.mat").string();
    EXPECT_THAT(notes_of(run("cfar", mountaintop, radar, false)), IsEmpty());
    radar["chirp-rate"] = "-5e9";
    EXPECT_THAT(notes_of(run("cfar", mountaintop, radar, false)), ElementsAre(HasSubstr("wrong sign")));
}

} // namespace
} // namespace phasor::test
