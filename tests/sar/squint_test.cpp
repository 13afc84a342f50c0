#include "core/base/random.hpp"
#include "core/formats/layers/layer_file.hpp"
#include "core/sar/focusing/plan.hpp"
#include "tests/sar/echo_files.hpp"
#include "tests/sar/exact_response.hpp"
#include "tests/support/backends.hpp"
#include "tests/support/checks.hpp"

#include <algorithm>
#include <set>

namespace phasor::test {
namespace {

using namespace sar;

constexpr std::array modes{Mode::stripmap, Mode::sliding, Mode::scansar, Mode::tops};

Radar squinted(Radar radar, double degrees) {
    radar.centroid = 2 * radar.speed * std::sin(degrees * degree) / radar.wavelength();
    return radar;
}

/// With as many pulses as the mode needs to record a stretch whole.
Radar in_mode(Radar radar, Mode mode) {
    const auto index = static_cast<std::size_t>(mode);
    radar.mode = mode;
    radar.steering_factor = std::array{1.0, 0.6, 1.0, 2.5}[index];
    radar.echoes.rows = static_cast<int>(std::array{1.7, 1.5, 0.4, 2.8}[index] * radar.dwell_time() * radar.prf);
    return radar;
}

Radar aircraft(double carrier, double near_range, double prf, double beam) {
    return {.echoes = {0, 640},
            .carrier = carrier,
            .sample_rate = 66.5e6,
            .prf = prf,
            .pulse_length = 5e-6,
            .chirp_rate = 1.2e13,
            .near_range = near_range,
            .speed = 150,
            .beam_bandwidth = beam};
}

/// At large squint, its centroid changes by more than the PRF over the pulse's band.
Radar satellite() {
    return {.echoes = {0, 900},
            .carrier = 1.25e9,
            .sample_rate = 45e6,
            .prf = 1200,
            .pulse_length = 8e-6,
            .chirp_rate = -5e12,
            .near_range = 100e3,
            .speed = 7500,
            .beam_bandwidth = 950};
}

class Squint : public BackendTest {
protected:
    /// Three targets along a diagonal of what is recorded whole, anywhere between pixels.
    void expect_exact(const Radar& radar, Random& random) {
        SCOPED_TRACE(testing::Message() << "mode " << static_cast<int>(radar.mode) << ", carrier " << radar.carrier
                                        << ", squint " << std::asin(radar.sine(radar.centroid)) / degree);
        const std::vector<PointTarget> grid = target_grid(radar, 3);
        std::vector<PointTarget> targets =
            random.uniform() < 0.5 ? std::vector{grid[0], grid[4], grid[8]} : std::vector{grid[2], grid[4], grid[6]};
        for (PointTarget& target : targets) {
            target.range += random.uniform(-1, 1) * radar.range_spacing();
            target.along_track += random.uniform(-1, 1) * radar.speed / radar.prf;
        }
        const Result result = run("sar", write_echoes(folder_, radar, targets), parameters_of(radar), false);
        EXPECT_THAT(notes_of(result), testing::IsEmpty());
        write_npy(folder_ / "image.npy", result.layer("image"));
        const Result from_file = run("targets", folder_ / "image.npy", {});
        for (const PointTarget& target : targets) {
            const ExactResponse exact(radar, target);
            expect_pixels(result.layer("image"), target, exact);
            expect_figures(result, result, target, exact);
            SCOPED_TRACE("from the saved image");
            expect_figures(from_file, result, target, exact);
        }
    }

    static void expect_pixels(const Layer& image, PointTarget target, const ExactResponse& exact) {
        const auto& frame = std::get<PlainFrame>(image.frame);
        const Region near{{static_cast<int>(frame.y.pixel(target.along_track)) - 3,
                           static_cast<int>(frame.x.pixel(target.range)) - 3},
                          {8, 8}};
        const auto pixels = std::get<std::vector<Complex<float>>>(image.raster->crop(near));
        std::complex<double> product;
        double found_energy = 0;
        double exact_energy = 0;
        for (std::size_t index = 0; index < pixels.size(); ++index) {
            const auto [row, column] = near.shape.pixel(index);
            const auto value = exact.at(frame.x.at(near.first.column + column) - target.range,
                                        frame.y.at(near.first.row + row) - target.along_track);
            product += std::complex<double>(pixels[index].re, pixels[index].im) * std::conj(value);
            found_energy += pixels[index].norm();
            exact_energy += std::norm(value);
        }
        EXPECT_GT(product.real() / std::sqrt(found_energy * exact_energy), 0.995);
    }

    static void expect_figures(const Result& result, const Result& focused, PointTarget target,
                               const ExactResponse& exact) {
        const auto& frame = std::get<PlainFrame>(focused.layer("image").frame);
        const double row = frame.y.pixel(target.along_track);
        const double column = frame.x.pixel(target.range);
        ASSERT_EQ(result.table->rows.size(), 3);
        const std::size_t nearest = std::ranges::min({0, 1, 2}, {}, [&](int index) {
            return std::hypot(figure(result, index, "row") - row, figure(result, index, "column") - column);
        });
        EXPECT_EQ(cell(result, nearest, "flaw"), Value("")) << focused.plan_summary;
        EXPECT_NEAR(figure(result, nearest, "row"), row, 0.05) << focused.plan_summary;
        EXPECT_NEAR(figure(result, nearest, "column"), column, 0.05) << focused.plan_summary;
        for (const auto& [axis, cut, step] : {std::tuple{std::string("range"), exact.range_cut(), frame.x.step},
                                              {"azimuth", exact.azimuth_cut(), frame.y.step}}) {
            EXPECT_NEAR(figure(result, nearest, axis + ".pslr_db"), cut.pslr_db, 0.3) << focused.plan_summary;
            EXPECT_NEAR(figure(result, nearest, axis + ".width_px") * step / cut.width, 1, 0.03) << axis;
        }
    }

    ScratchFolder folder_;
};
ON_BOTH_BACKENDS(Squint);

TEST_P(Squint, TargetsMatchTheExactSumAtAnySquintInEveryMode) {
    Random random(15);
    for (const Radar& base : {aircraft(5.45e9, 5000, 400, 200), aircraft(1.26e9, 2500, 160, 110), satellite()}) {
        for (const Mode mode : modes) {
            for (const Range degrees : {Range{0, 3}, Range{3, 14}, Range{14, 30}}) {
                const double side = random.uniform() < 0.5 ? -1 : 1;
                double angle = random.uniform(degrees.low, degrees.high);
                const auto radar = [&] { return in_mode(squinted(base, side * angle), mode); };
                while (base.sine(radar().widest_doppler()) > widest_sine) {
                    angle -= 0.1; // to the very edge of what is accepted
                }
                expect_exact(radar(), random);
            }
        }
    }
}

/// Most have little squint, where the planner must choose between its two methods.
TEST_P(Squint, AndForRadarsOfAnyBandAndBeam) {
    std::array<int, 2> by_method{};
    for (int trial = 0; trial < 24; ++trial) {
        SCOPED_TRACE(trial);
        Random random(16, trial);
        const auto between = [&](double low, double high) { return low * std::pow(high / low, random.uniform()); };
        Radar radar{.echoes = {0, 1000}, .carrier = between(4e8, 1e10), .speed = between(50, 7500)};
        const double band = radar.carrier * between(0.003, 0.2);
        radar.sample_rate = band * between(1.1, 1.5);
        radar.pulse_length = 400 / radar.sample_rate;
        radar.chirp_rate = (trial % 3 == 0 ? -band : band) / radar.pulse_length;
        const double beam = between(0.005, 0.15);
        radar.beam_bandwidth = 2 * radar.speed * beam / radar.wavelength();
        radar.prf = radar.beam_bandwidth * between(1.1, 2);
        const double range_for_aperture = between(400, 800) * radar.wavelength() / (2 * beam * beam);
        radar.near_range = greater(range_for_aperture, 1500 * radar.range_spacing());
        radar = in_mode(squinted(radar, between(0.3, 25) * (random.uniform() < 0.5 ? -1 : 1)), modes[trial % 4]);
        const bool is_quick = radar.echoes.rows < 4000;
        if (is_quick && radar.sine(radar.widest_doppler()) < widest_sine &&
            radar.whole_width() > 150 * radar.range_spacing()) {
            expect_exact(radar, random);
            ++by_method[plan_focusing(radar, {}).stolt ? 1 : 0];
        }
    }
    EXPECT_GE(by_method[0], 3) << "trials by chirp scaling";
    EXPECT_GE(by_method[1], 6) << "trials by Stolt mapping";
}

TEST_P(Squint, AWideBeamAtTenDegreesKeepsItsGridWhereverThePeakFalls) {
    const Radar radar = squinted({.echoes = {2048, 256},
                                  .carrier = 1.26e9,
                                  .sample_rate = 100e6,
                                  .prf = 300,
                                  .pulse_length = 2e-6,
                                  .chirp_rate = 4e13,
                                  .near_range = 1200,
                                  .speed = 100,
                                  .beam_bandwidth = 220},
                                 10);
    for (const double offset : {0.0, 0.25, 0.5, 0.75}) {
        const PointTarget target{radar.reference_range() + offset * radar.range_spacing(),
                                 radar.speed * radar.squint_time() + offset / 5};
        const Result result = run("sar", write_echoes(folder_, radar, {target}), parameters_of(radar), false);
        EXPECT_EQ(result.layer("image").raster->shape(), radar.echoes);
        EXPECT_NEAR(figure(result, 0, "range.pslr_db"), ExactResponse(radar, target).range_cut().pslr_db, 0.3);
        EXPECT_NEAR(figure(result, 0, "range.width_px"), 1.10, 0.02);
        EXPECT_NEAR(figure(result, 0, "range.position_m"), target.range, 0.05 * radar.range_spacing());
    }
}

TEST_P(Squint, AllNineSimulatedTargetsAreWholeAtTwentyDegrees) {
    const Result result = run("sar", "simulation",
                              {{"carrier", "5.45GHz"},
                               {"sample-rate", "66.5MHz"},
                               {"prf", "500"},
                               {"pulse-length", "2us"},
                               {"chirp-rate", "3e13"},
                               {"near-range", "5000"},
                               {"speed", "150"},
                               {"beam-bandwidth", "200"},
                               {"pulses", "2048"},
                               {"samples", "512"},
                               {"squint", "1865"}},
                              false);
    EXPECT_NEAR(measured(result, "doppler_centroid"), 1865, 10);
    ASSERT_EQ(result.table->rows.size(), 9);
    for (std::size_t row = 0; row < 9; ++row) {
        EXPECT_NEAR(figure(result, row, "azimuth.pslr_db"), -13.26, 0.1);
        EXPECT_NEAR(figure(result, row, "range.pslr_db"), -13.26, 0.3);
        EXPECT_EQ(cell(result, row, "focus"), Value(""));
    }
}

TEST_P(Squint, WindowsReachTheirLevelAndEnergyIsKept) {
    for (const Mode mode : modes) {
        const Radar radar = in_mode(squinted(aircraft(5.45e9, 5000, 400, 200), -22), mode);
        const std::string echoes = write_echoes(folder_, radar, {target_grid(radar, 3)[2]});
        Parameters parameters = parameters_of(radar);
        const Result plain = run("sar", echoes, parameters);
        EXPECT_NEAR(plain.layer("image").statistics.sum / plain.layer("raw").statistics.sum, 1, 0.01);
        parameters["window"] = "taylor";
        const Result tapered = run("sar", echoes, parameters, false);
        EXPECT_NEAR(measured(tapered, "range_pslr_db"), -30.27, 1.5) << static_cast<int>(mode);
        EXPECT_NEAR(measured(tapered, "azimuth_pslr_db"), -30.27, 2) << static_cast<int>(mode);
    }
}

TEST_P(Squint, SeamsBetweenBurstsFollowTheBeam) {
    for (const Mode mode : {Mode::scansar, Mode::tops}) {
        Radar radar = in_mode(squinted(aircraft(5.45e9, 5000, 400, 200), 20), mode);
        radar.bursts = 2;
        radar.burst_period = greater(0.8 * radar.whole_length() / radar.speed, radar.echoes.rows / radar.prf);
        const auto target = [&](double from_middle, double periods) {
            const double range = radar.reference_range() + from_middle;
            return PointTarget{range,
                               range * radar.tangent(radar.centroid) + periods * radar.burst_period * radar.speed};
        };
        const Result result =
            run("sar", write_echoes(folder_, radar, {target(250, 0.35), target(-250, 0.65), target(0, 0.5)}),
                parameters_of(radar), false);
        ASSERT_EQ(result.table->rows.size(), 3);
        for (std::size_t row = 0; row < 3; ++row) {
            const bool on_seam = std::abs(figure(result, row, "range.position_m") - radar.reference_range()) < 10;
            EXPECT_EQ(cell(result, row, "flaw"), Value(on_seam ? "on a seam between bursts" : ""));
        }
        EXPECT_NEAR(measured(result, "azimuth_pslr_db"), -13.26, 0.3);
    }
}

TEST_P(Squint, TheImageIsTheSameInLittleMemory) {
    const Radar radar = in_mode(squinted(aircraft(5.45e9, 5000, 400, 200), 15), Mode::scansar);
    const std::string echoes = write_echoes(folder_, radar, target_grid(radar, 2));
    const auto pixels = [&](const Parameters& changes, const auto& notes) {
        Parameters parameters = parameters_of(radar);
        parameters.insert(changes.begin(), changes.end());
        const Result result = run("sar", echoes, parameters, false);
        EXPECT_THAT(result.plan_summary, testing::StartsWith("Stolt"));
        EXPECT_THAT(notes_of(result), notes);
        return pixels_of(*result.layer("image").raster);
    };
    const std::vector<double> plain = pixels({}, testing::IsEmpty());
    const auto note = [](const char* words) { return testing::ElementsAre(testing::HasSubstr(words)); };
    const char* route = GetParam() == "cpu" ? "on disk" : "on the CPU";
    EXPECT_LT(relative_error(pixels({{"memory-limit", "8MiB"}}, note(route)), plain), 1e-4);
    EXPECT_LT(relative_error(pixels({{"memory", "in-place"}}, note("not work in place")), plain), 1e-4);
}

/// RADARSAT over English Bay, with a shorter pulse of the same band.
TEST_P(Squint, AWindowKeepsToChirpScalingWhileItsLevelHolds) {
    const auto tapered = [&](double centroid, const char* method) {
        const Radar radar{.echoes = {1024, 512},
                          .carrier = 5.3e9,
                          .sample_rate = 32.317e6,
                          .prf = 1256.98,
                          .pulse_length = 10e-6,
                          .chirp_rate = -3.01e12,
                          .near_range = 990384,
                          .speed = 7062,
                          .centroid = centroid,
                          .beam_bandwidth = 780};
        Parameters parameters = parameters_of(radar);
        parameters["window"] = "taylor";
        const Result result = run("sar", write_echoes(folder_, radar, target_grid(radar, 1)), parameters, false);
        EXPECT_THAT(result.plan_summary, testing::StartsWith(method)) << centroid;
        return measured(result, "azimuth_pslr_db");
    };
    const double broadside = tapered(0, "chirp scaling");
    EXPECT_NEAR(tapered(-7055, "chirp scaling"), broadside, 0.3);
    EXPECT_NEAR(tapered(-9000, "chirp scaling"), broadside, 0.3);
    EXPECT_NEAR(tapered(-14000, "Stolt"), broadside, 0.3);
}

TEST(Planning, AFewHertzOfCentroidSeldomChangeTheShape) {
    for (const Mode mode : modes) {
        Radar radar = in_mode(squinted(aircraft(1.26e9, 2500, 160, 110), 10), mode);
        std::set<std::pair<int, int>> shapes;
        for (int step = 0; step < 20; ++step) {
            radar.centroid += 0.5;
            const Shape shape = plan_stolt(radar, {}).image;
            shapes.emplace(shape.rows, shape.columns);
        }
        EXPECT_LE(shapes.size(), 2) << static_cast<int>(mode);
    }
}

TEST(Planning, ASatelliteNearBroadsideKeepsToChirpScaling) {
    for (const auto& [mode, pulses, factor, centroid] : {std::tuple{Mode::stripmap, 8192, 1.0, 7000.0},
                                                         {Mode::sliding, 14336, 0.4, 50.0},
                                                         {Mode::scansar, 928, 1.0, 50.0},
                                                         {Mode::tops, 2968, 4.0, 50.0}}) {
        const Radar radar{.mode = mode,
                          .echoes = {pulses, 16384},
                          .carrier = 5.45e9,
                          .sample_rate = 266e6,
                          .prf = 3711,
                          .pulse_length = 45e-6,
                          .chirp_rate = 5.3333333e12,
                          .near_range = 818384,
                          .speed = 7568,
                          .centroid = centroid,
                          .steering_factor = factor,
                          .beam_bandwidth = 2800};
        EXPECT_FALSE(plan_focusing(radar, {}).stolt) << static_cast<int>(mode);
    }
}

} // namespace
} // namespace phasor::test
