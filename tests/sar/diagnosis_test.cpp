#include "core/base/random.hpp"
#include "core/formats/arrays/array_file.hpp"
#include "core/sar/engine/diagnosis.hpp"
#include "tests/sar/echo_files.hpp"
#include "tests/support/backends.hpp"
#include "tests/support/checks.hpp"

#include <fmt/format.h>

namespace phasor::test {
namespace {

using namespace sar;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

constexpr std::array modes{Mode::stripmap, Mode::sliding, Mode::scansar, Mode::tops};

Radar small_satellite(Mode mode, double centroid) {
    const auto index = static_cast<std::size_t>(mode);
    return {.mode = mode,
            .echoes = {std::array{1536, 3584, 232, 742}[index], 640},
            .carrier = 5.45e9,
            .sample_rate = 66.5e6,
            .prf = 3711,
            .pulse_length = 4e-6,
            .chirp_rate = 1.5e13,
            .near_range = 204846,
            .speed = 7568,
            .centroid = centroid,
            .steering_factor = std::array{1.0, 0.4, 1.0, 4.0}[index],
            .beam_bandwidth = 2800};
}

Parameters changed(Parameters parameters, const Remedy& changes) {
    for (const auto& [name, value] : changes) {
        parameters[name] = value;
    }
    return parameters;
}

class SarDiagnosis : public BackendTest {
protected:
    static std::vector<Complex<float>> simulated(const Radar& radar, const std::string& scene) {
        const Result result = run("sar", "simulation",
                                  changed(parameters_of(radar), {{"scene", scene},
                                                                 {"noise", "0.2"},
                                                                 {"targets", "0"},
                                                                 {"pulses", std::to_string(radar.echoes.rows)},
                                                                 {"samples", std::to_string(radar.echoes.columns)},
                                                                 {"squint", fmt::format("{}", radar.centroid)}}));
        return std::get<std::vector<Complex<float>>>(result.layer("raw").raster->to_host());
    }

    static Result focus(const std::string& path, const Radar& radar, const Remedy& changes = {}) {
        return run("sar", path, changed(changed(parameters_of(radar), {{"targets", "0"}}), changes), false);
    }

    static Result radarsat(const std::string& path, const char* near_range, const Remedy& changes = {}) {
        return run("sar", path,
                   changed({{"carrier", "5.3GHz"},
                            {"sample-rate", "32.317MHz"},
                            {"prf", "1256.98Hz"},
                            {"pulse-length", "41.75us"},
                            {"chirp-rate", "-0.72135e12"},
                            {"speed", "7062"},
                            {"near-range", near_range}},
                           changes),
                   false);
    }

    /// Without the note on the samples' offset.
    static std::vector<std::string> complaints(const Result& result) {
        std::vector<std::string> notes = notes_of(result);
        std::erase_if(notes, [](const std::string& note) { return note.starts_with("an offset"); });
        return notes;
    }

    ScratchFolder folder_;
};
ON_BOTH_BACKENDS(SarDiagnosis);

TEST_P(SarDiagnosis, WrongSignsAreToldApartAndRightOnesLeftAlone) {
    for (const Mode mode : modes) {
        for (const auto& [scene, centroid] : {std::pair{"points", 0.0}, {"landscape", -5000.0}}) {
            SCOPED_TRACE(testing::Message() << scene << ", mode " << static_cast<int>(mode));
            const Radar radar = small_satellite(mode, centroid);
            const std::string path = write_samples(folder_, simulated(radar, scene), radar.echoes);
            EXPECT_THAT(complaints(focus(path, radar)), IsEmpty());
            const Remedy reversed{{"chirp-rate", "-1.5e13"}};
            EXPECT_EQ(remedies_of(focus(path, radar, reversed)), (Remedy{{"chirp-rate", "1.5e+13"}}));
            EXPECT_EQ(remedies_of(focus(path, radar, {{"swap-iq", "yes"}})), (Remedy{{"swap-iq", "no"}}));
            EXPECT_EQ(remedies_of(focus(path, radar, {{"swap-iq", "yes"}, {"chirp-rate", "-1.5e13"}})),
                      (Remedy{{"chirp-rate", "1.5e+13"}, {"swap-iq", "no"}}));
        }
    }
}

TEST_P(SarDiagnosis, AGivenCentroidIsComparedWithTheEchoes) {
    const Radar radar = small_satellite(Mode::stripmap, -9000);
    for (const char* scene : {"points", "landscape"}) {
        const std::string path = write_samples(folder_, simulated(radar, scene), radar.echoes);
        for (const auto& [given, cause] : {std::pair{"9000", "wrong sign"},
                                           {"-2.425", "counted in PRFs"},
                                           {"-1578", "wrong ambiguity, by 2 PRF"},
                                           {"-7800", "does not fit"}}) {
            const Result result = focus(path, radar, {{"doppler-centroid", given}});
            ASSERT_THAT(complaints(result), ElementsAre(HasSubstr(cause))) << scene;
            EXPECT_NEAR(std::stod(remedies_of(result).at("doppler-centroid")), -9000, 150) << scene;
        }
        EXPECT_THAT(complaints(focus(path, radar, {{"doppler-centroid", "-8800"}})), IsEmpty());
    }
}

TEST_P(SarDiagnosis, TheCentroidComesFromAllBursts) {
    const Result result = run("sar", "preset:scansar-bursts",
                              {{"scene", "points"}, {"squint", "5000"}, {"doppler-centroid", "auto"}}, false);
    EXPECT_NEAR(measured(result, "doppler_centroid"), 5000, 50);
}

TEST_P(SarDiagnosis, AToneDoesNotMoveTheCentroid) {
    const Radar radar = small_satellite(Mode::stripmap, 5000);
    std::vector<Complex<float>> samples = simulated(radar, "landscape");
    const auto estimate = [&] {
        return measured(focus(write_samples(folder_, samples, radar.echoes), radar, {{"doppler-centroid", "auto"}}),
                        "doppler_centroid");
    };
    const double clean = estimate();
    EXPECT_NEAR(clean, 5000, 100);
    double power = 0;
    for (const Complex<float> sample : samples) {
        power += sample.norm() / static_cast<double>(samples.size());
    }
    for (const auto& [share, frequency] : {std::pair{0.1, 0.1234}, {1.0, -0.3071}}) {
        for (std::size_t index = 0; index < samples.size(); ++index) {
            const auto [pulse, sample] = radar.echoes.pixel(index);
            samples[index] +=
                unit_phasor<float>(0.1 * pulse + frequency * sample) * static_cast<float>(std::sqrt(share * power));
        }
        EXPECT_NEAR(estimate(), clean, 0.005 * radar.prf) << share;
    }
}

TEST_P(SarDiagnosis, NorDoSamplesThatNeverChange) {
    const Radar radar = small_satellite(Mode::stripmap, 5000);
    std::vector<Complex<float>> samples = simulated(radar, "landscape");
    const float strongest = std::sqrt(std::ranges::max(samples, {}, &Complex<float>::norm).norm());
    for (int pulse = 0; pulse < radar.echoes.rows; ++pulse) {
        std::fill_n(&samples[radar.echoes.index(pulse, 0)], 6, Complex<float>{3 * strongest, 0});
    }
    const Result result = focus(write_samples(folder_, samples, radar.echoes), radar, {{"doppler-centroid", "auto"}});
    EXPECT_NEAR(measured(result, "doppler_centroid"), 5000, 100);
}

TEST_P(SarDiagnosis, ALopsidedSceneGivesTheRightCentroidOrSaysThatItIsUnsure) {
    Random random(9);
    int unsure = 0;
    for (int trial = 0; trial < 24; ++trial) {
        const Radar radar = small_satellite(trial < 12 ? Mode::scansar : modes[trial % 4], random.uniform(-9000, 9000));
        const double half_lit =
            (radar.steering_factor * radar.echoes.rows / radar.prf + radar.beam_bandwidth / radar.doppler_rate()) / 2;
        const auto target = [&](double low, double high) {
            const double range = radar.reference_range() + random.uniform(-400, 400);
            return PointTarget{range, range * radar.tangent(radar.centroid) +
                                          random.uniform(low, high) * half_lit * radar.speed};
        };
        // Two or three targets, a coast, or a ship that outshines the rest.
        const bool is_coast = trial / 4 == 3;
        std::vector<PointTarget> targets(trial < 12 ? 2 + trial % 2 : 16);
        std::ranges::generate(targets, [&] { return is_coast ? target(0.3, 1) : target(-0.9, 0.9); });
        targets.insert(targets.end(), trial >= 16 ? 30 : 0, target(0.6, 0.9));
        const Result result = focus(write_echoes(folder_, radar, targets), radar, {{"doppler-centroid", "auto"}});
        if (complaints(result).empty()) {
            EXPECT_NEAR(measured(result, "doppler_centroid"), radar.centroid, 0.15 * radar.prf) << trial;
        } else {
            EXPECT_THAT(complaints(result), ElementsAre(HasSubstr("set doppler-centroid"))) << trial;
            ++unsure;
        }
    }
    EXPECT_GE(unsure, 8);
    for (const Mode mode : modes) {
        const Radar radar = small_satellite(mode, 5000);
        for (const char* scene : {"points", "landscape"}) {
            const std::string path = write_samples(folder_, simulated(radar, scene), radar.echoes);
            const Result result = focus(path, radar, {{"doppler-centroid", "auto"}});
            EXPECT_THAT(complaints(result), IsEmpty()) << scene << static_cast<int>(mode);
            EXPECT_NEAR(measured(result, "doppler_centroid"), 5000, 0.1 * radar.prf);
        }
    }
}

TEST_P(SarDiagnosis, BlankPulsesLeaveTheCentroidUnsure) {
    const Radar radar = small_satellite(Mode::stripmap, 5000);
    std::vector<Complex<float>> samples = simulated(radar, "landscape");
    for (int pulse = 0; pulse < radar.echoes.rows; pulse += 2) {
        std::fill_n(&samples[radar.echoes.index(pulse, 0)], radar.echoes.columns, Complex<float>{});
    }
    const std::string path = write_samples(folder_, samples, radar.echoes);
    EXPECT_THAT(complaints(focus(path, radar, {{"doppler-centroid", "auto"}})),
                ElementsAre(HasSubstr("share no phase")));
    EXPECT_THAT(complaints(focus(path, radar)), IsEmpty());
}

TEST_P(SarDiagnosis, ItIsKeptOverASmallChangeAndGivesTheSameCentroid) {
    const Radar radar = small_satellite(Mode::tops, 9000);
    const std::vector<Complex<float>> samples = simulated(radar, "landscape");
    const Diagnosis first({radar, samples.data()}, false);
    Radar moved = radar;
    moved.speed *= 1.01;
    moved.prf *= 0.99;
    ASSERT_TRUE(first.serves(moved));
    EXPECT_NEAR(first.estimate(moved).hertz, Diagnosis({moved, samples.data()}, false).estimate(moved).hertz, 0.01);
    moved.chirp_rate *= -1;
    EXPECT_FALSE(first.serves(moved));
}

TEST_P(SarDiagnosis, TheSuggestedSteeringAllowsForAnEstimatedSquint) {
    Radar radar{.mode = Mode::tops,
                .echoes = {1400, 512},
                .carrier = 5.45e9,
                .sample_rate = 66.5e6,
                .prf = 400,
                .pulse_length = 2e-6,
                .chirp_rate = 3e13,
                .near_range = 9000,
                .speed = 150,
                .centroid = 2000,
                .steering_factor = 3,
                .beam_bandwidth = 260};
    Random random(4);
    std::vector<PointTarget> targets(100);
    for (PointTarget& target : targets) {
        const double range = radar.reference_range() + random.uniform(-300, 300);
        target = {range, range * radar.tangent(radar.centroid) + random.uniform(-0.7, 0.7) * radar.whole_length()};
    }
    const std::string path = write_echoes(folder_, radar, targets);
    radar.mode = Mode::stripmap;
    const Remedy remedy = remedies_of(focus(path, radar, {{"doppler-centroid", "auto"}}));
    EXPECT_EQ(remedy, remedies_of(focus(path, radar)));
    EXPECT_NEAR(std::stod(remedy.at("steering-factor")), 3, 0.25);
}

TEST_P(SarDiagnosis, ASteeredBeamIsToldFromAFixedOne) {
    for (const char* scene : {"points", "landscape"}) {
        for (const auto& [mode, name] : {std::pair{Mode::tops, "tops"}, {Mode::sliding, "sliding"}}) {
            Radar radar = small_satellite(mode, 300);
            const std::string path = write_samples(folder_, simulated(radar, scene), radar.echoes);
            radar.mode = Mode::stripmap;
            Remedy remedy = remedies_of(focus(path, radar));
            ASSERT_EQ(remedy["mode"], name) << scene;
            if (scene == std::string("landscape")) {
                EXPECT_NEAR(std::stod(remedy["steering-factor"]) / radar.steering_factor, 1, 0.1);
            } else { // a few points fit a range of factors, any of which focuses them
                remedy["targets"] = "9";
                const Result mended = focus(path, radar, remedy);
                EXPECT_THAT(complaints(mended), IsEmpty()) << name;
                EXPECT_NEAR(measured(mended, "azimuth_pslr_db"), -13.26, 0.3) << name;
                EXPECT_NEAR(measured(mended, "azimuth_resolution"),
                            0.886 * radar.speed * radar.steering_factor / radar.beam_bandwidth, 0.1)
                    << name << remedy["steering-factor"];
            }
        }
    }
    const Radar fixed = small_satellite(Mode::stripmap, 300);
    EXPECT_EQ(remedies_of(focus(write_samples(folder_, simulated(fixed, "landscape"), fixed.echoes), fixed,
                                {{"mode", "tops"}, {"steering-factor", "3"}})),
              (Remedy{{"mode", "stripmap"}}));
}

TEST_P(SarDiagnosis, ABurstIsToldFromAStrip) {
    Radar radar = small_satellite(Mode::scansar, 300);
    const std::string path = write_samples(folder_, simulated(radar, "landscape"), radar.echoes);
    radar.mode = Mode::stripmap;
    EXPECT_EQ(remedies_of(focus(path, radar, {{"beam-bandwidth", "auto"}})), (Remedy{{"mode", "scansar"}}));
}

/// Their Dopplers are nearly a PRF apart, so that the phase between pulses shows no drift.
TEST_P(SarDiagnosis, TwoTargetsAreEnoughToShowTops) {
    Radar radar{.mode = Mode::tops,
                .echoes = {1400, 400},
                .carrier = 5.3e9,
                .sample_rate = 32e6,
                .prf = 1700,
                .pulse_length = 10e-6,
                .chirp_rate = 2.6e12,
                .near_range = 850e3,
                .speed = 7100,
                .steering_factor = 4,
                .beam_bandwidth = 1190};
    const std::string path = write_echoes(folder_, radar, {{851200, 0}, {850937, 7100}});
    radar.mode = Mode::stripmap;
    const Remedy unknown{{"doppler-centroid", "auto"}, {"beam-bandwidth", "auto"}, {"targets", "2"}};
    const Result wrong = focus(path, radar, unknown);
    ASSERT_THAT(complaints(wrong), ElementsAre(HasSubstr("as in TOPS")));
    Remedy remedy = remedies_of(wrong);
    EXPECT_NEAR(std::stod(remedy.at("steering-factor")), 4, 0.11);
    remedy.insert(unknown.begin(), unknown.end());
    const Result right = focus(path, radar, remedy);
    EXPECT_NEAR(greater(figure(right, 0, "azimuth.position_m"), figure(right, 1, "azimuth.position_m")), 7100, 1);
}

/// The beam is narrow, and sweeps less than a PRF, so no two targets are further apart than a fixed one might see.
TEST_P(SarDiagnosis, AShortSweepOverBrightTargetsShowsTops) {
    Radar radar = small_satellite(Mode::tops, 0);
    radar.beam_bandwidth = 0.35 * radar.prf;
    radar.echoes.rows = static_cast<int>(0.75 * radar.prf * radar.prf / radar.steering_rate());
    Random random(3);
    std::vector<PointTarget> targets(40);
    for (PointTarget& target : targets) {
        target = {radar.reference_range() + random.uniform(-400, 400), random.uniform(-1, 1) * radar.whole_length()};
    }
    const std::string path = write_echoes(folder_, radar, targets);
    radar.mode = Mode::stripmap;
    Remedy remedy = remedies_of(focus(path, radar));
    ASSERT_EQ(remedy["mode"], "tops");
    EXPECT_NEAR(std::stod(remedy["steering-factor"]), 4, 0.5);
}

TEST_P(SarDiagnosis, NoiseAndScatteredTargetsAccuseNothing) {
    Random random(7);
    for (int trial = 0; trial < 16; ++trial) {
        Radar radar = small_satellite(modes[trial % 4], random.uniform(-12000, 12000));
        radar.beam_bandwidth = random.uniform(0.55, 1) * radar.prf;
        radar.echoes.rows *= radar.mode == Mode::stripmap ? 3 : 1;
        std::vector<PointTarget> targets(std::array{0, 1, 3, 12}[trial / 4 % 4]);
        for (PointTarget& target : targets) {
            target = {radar.reference_range() + random.uniform(-400, 400),
                      radar.speed * radar.squint_time() + random.uniform(-0.7, 0.7) * radar.whole_length()};
        }
        Progress progress;
        HostArray echoes = simulate_echoes(radar, targets, progress);
        add_noise(echoes, random.uniform(0.01, 1));
        const std::string path =
            write_samples(folder_, {echoes.pairs(), echoes.pairs() + echoes.shape.size()}, echoes.shape);
        EXPECT_THAT(complaints(focus(path, radar)), IsEmpty()) << trial;
    }
}

TEST_P(SarDiagnosis, NorDoBrightTargetsInTheSkirtsOfTheBeam) {
    const Radar radar = small_satellite(Mode::stripmap, 0);
    const double range = radar.reference_range();
    const double to_null = radar.beam_bandwidth / 0.886 / radar.doppler_rate(); // in seconds
    const double end = radar.time_of(radar.echoes.rows);
    // The times at which the radar passes each target: before the first pulse, and after the last.
    for (const auto& passes : {std::vector{end + 0.25 * to_null}, {-end - 0.4 * to_null, end + 0.4 * to_null}}) {
        std::vector<Complex<float>> samples(radar.echoes.size());
        for (std::size_t index = 0; index < samples.size(); ++index) {
            const auto [pulse, sample] = radar.echoes.pixel(index);
            for (const double pass : passes) {
                const double time = radar.time_of(pulse) - pass;
                const double distance = std::hypot(range, radar.speed * time);
                const double delay = sample / radar.sample_rate - 2 * (distance - radar.near_range) / speed_of_light;
                if (std::abs(delay) < radar.pulse_length / 2 && std::abs(time) < to_null) {
                    const double gain = std::pow(std::sin(pi * time / to_null) / (pi * time / to_null), 2);
                    samples[index] +=
                        unit_phasor<float>(radar.chirp_rate * delay * delay / 2 - 2 * distance / radar.wavelength()) *
                        static_cast<float>(gain);
                }
            }
        }
        EXPECT_THAT(complaints(focus(write_samples(folder_, samples, radar.echoes), radar)), IsEmpty())
            << passes.size();
    }
}

TEST_P(SarDiagnosis, RadarsatIsRightAsItIsAndItsFaultsAreNamed) {
    SKIP_WITHOUT_REAL_DATA();
    for (const auto& [name, range, centroid] : {std::tuple{"english_bay", "990384", -7055.1},
                                                {"airport", "990430.3", -7011.4},
                                                {"brackendale", "998501", -6989.5}}) {
        SCOPED_TRACE(name);
        const std::string path = real_data(fmt::format("sar/radarsat1/{}.mat", name)).string();
        const Result result = radarsat(path, range);
        EXPECT_NEAR(measured(result, "doppler_centroid"), centroid, 10);
        EXPECT_THAT(complaints(result), IsEmpty());
        EXPECT_EQ(result.headline == "no point target", name != std::string("airport")); // which has one lone point
        EXPECT_THAT(complaints(radarsat(path, range, {{"doppler-centroid", "-6900"}})), IsEmpty());
        EXPECT_EQ(remedies_of(radarsat(path, range, {{"chirp-rate", "0.72135e12"}})),
                  (Remedy{{"chirp-rate", "-721350000000"}}));
        EXPECT_EQ(remedies_of(radarsat(path, range, {{"swap-iq", "yes"}})), (Remedy{{"swap-iq", "no"}}));

        Progress progress;
        const HostArray all = read_array(path, {}, {.complex = true}, progress);
        const Shape last{1024, all.shape.columns};
        const Complex<float>* end = all.pairs() + all.shape.size();
        EXPECT_NEAR(
            measured(radarsat(write_samples(folder_, {end - last.size(), end}, last), range), "doppler_centroid"),
            centroid, 150);
    }
}

} // namespace
} // namespace phasor::test
