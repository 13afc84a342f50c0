#include "core/radio/clean/beam.hpp"
#include "core/radio/simulator/simulator.hpp"
#include "tests/support/checks.hpp"
#include "tests/support/radio_oracle.hpp"

namespace phasor::test {
namespace {

using namespace radio;

Observation small_observation() {
    return {.layout = generate_layout("meerkat"),
            .latitude = -0.5,
            .phase_centre = {1, -0.8},
            .duration = 7200,
            .times = 3,
            .frequency = 1e9,
            .bandwidth = 4e8,
            .channels = 5};
}

std::vector<PlainSample> observed(const Observation& observation, const SkyModel& sky) {
    Progress progress;
    Visibilities visibilities = track(observation);
    observe(observation, sky, visibilities, progress);
    return plain_samples(visibilities);
}

TEST(Simulator, APointSourceAppearsAtItsPlaceWithItsFlux) {
    constexpr double cell = 2 * arcsecond;
    const std::vector<double> image =
        plain_dirty_image(observed(small_observation(), {{.l = 3 * cell, .m = 5 * cell, .flux = 2.5}}), 16, cell);
    EXPECT_NEAR(image[(8 + 5) * 16 + 8 - 3], 2.5, 1e-5); // east is to the left
}

TEST(Simulator, AGaussianHasTheTransformOfItsShapeAndSpectrum) {
    const Source source{.flux = 2,
                        .major = 40 * arcsecond,
                        .minor = 10 * arcsecond,
                        .position_angle = 90 * degree,
                        .spectral_index = -0.7};
    const std::vector<PlainSample> samples = observed(small_observation(), {source});
    for (std::size_t i = 0; i < samples.size(); ++i) {
        // At this angle the major axis runs east to west.
        const double exponent =
            std::pow(pi * samples[i].u * source.major, 2) + std::pow(pi * samples[i].v * source.minor, 2);
        const double frequency = 0.8 + 0.1 * static_cast<double>(i % 5);
        ASSERT_NEAR(samples[i].value.real(), 2 * std::pow(frequency, -0.7) * std::exp(-exponent / std::log(16)), 1e-6);
    }
}

TEST(Simulator, AGaussiansAngleCountsFromNorthAtTheSource) {
    // A thin Gaussian, against points along the great circle that leaves the source at its angle.
    const SkyPosition place{106 * degree, -60 * degree};
    Observation observation = small_observation();
    observation.phase_centre = {90 * degree, -60 * degree};
    constexpr double width = 20 * arcsecond;
    for (const double angle : {0.0, 50 * degree}) {
        SkyModel points;
        for (int step = -40; step <= 40; ++step) {
            const double along = step * width / 16;
            const Direction point =
                direction_of({place.right_ascension + along * std::sin(angle) / std::cos(place.declination),
                              place.declination + along * std::cos(angle)},
                             observation.phase_centre);
            points.push_back(
                {point.l, point.m, std::exp2(-4 * std::pow(along / width, 2)) / 16 * std::sqrt(std::log(16) / pi)});
        }
        const Direction centre = direction_of(place, observation.phase_centre);
        const std::vector<PlainSample> expected = observed(observation, points);
        const std::vector<PlainSample> samples = observed(observation, {{centre.l, centre.m, 1, width, 0, angle}});
        for (std::size_t i = 0; i < samples.size(); ++i) {
            ASSERT_LT(std::abs(samples[i].value - expected[i].value), 1e-3) << angle;
        }
    }
}

TEST(Simulator, DescribesItsObservation) {
    const Observation observation = small_observation();
    const Visibilities visibilities = track(observation);
    EXPECT_EQ(visibilities.info.spectral_frame, "TOPOCENT");
    EXPECT_THAT(visibilities.channel_widths(), testing::Each(1e8));
    const auto [x, y, z] = visibilities.info.observatory.value_or(std::array<double, 3>{});
    EXPECT_NEAR(std::atan2(z, std::hypot(x, y) * (1 - 0.00669438)), observation.latitude, 1e-8);
    // Sidereal time at Greenwich, 40 minutes after the first sample, is the right ascension.
    const double days = visibilities.info.start_mjd.value_or(0) + 2400.0 / 86400 - 51544.5;
    EXPECT_NEAR(std::fmod(280.46062 + 360.98564737 * days, 360) * degree, observation.phase_centre.right_ascension,
                1e-5);
}

TEST(Simulator, NoiseHasItsSizeAndRepeatsWithItsSeed) {
    Observation observation = small_observation();
    observation.noise = 3;
    const std::vector<PlainSample> samples = observed(observation, {});
    std::complex<double> sum;
    double squares = 0;
    for (const PlainSample& sample : samples) {
        sum += sample.value;
        squares += std::norm(sample.value);
    }
    const auto count = static_cast<double>(samples.size());
    EXPECT_NEAR(std::sqrt(squares / count / 2), 3, 0.04);
    EXPECT_LT(std::abs(sum) / count, 4 * 3 / std::sqrt(count));
    EXPECT_EQ(observed(observation, {}).back().value, samples.back().value);
    ++observation.seed;
    EXPECT_NE(observed(observation, {}).back().value, samples.back().value);
}

TEST(Simulator, AnEastWestBaselineTracesTheTextbookEllipse) {
    constexpr double declination = 0.9;
    const Observation observation{.layout = {.stations = {{0, 0, 0}, {1000, 0, 0}}},
                                  .latitude = 0.8,
                                  .phase_centre = {0, declination},
                                  .hour_angle = 0.5,
                                  .frequency = speed_of_light};
    const PlainSample sample = observed(observation, {}).at(0);
    EXPECT_NEAR(sample.u, 1000 * std::cos(0.5), 1e-9);
    EXPECT_NEAR(sample.v, 1000 * std::sin(0.5) * std::sin(declination), 1e-9);
    EXPECT_NEAR(sample.w, -1000 * std::sin(0.5) * std::cos(declination), 1e-9);
}

TEST(Layouts, HaveTheCountsAndExtentsOfTheirModels) {
    for (const auto& [name, count, kilometres] :
         {std::tuple{"mwa", 128, 2.7}, {"ska-low", 512, 65.0}, {"meerkat", 64, 7.0}, {"vla", 27, 36.0}}) {
        const ArrayLayout layout = generate_layout(name);
        double longest = 0;
        for (const auto& a : layout.stations) {
            for (const auto& b : layout.stations) {
                longest = std::max(longest, std::hypot(a[0] - b[0], a[1] - b[1]) / 1000);
            }
        }
        EXPECT_EQ(layout.stations.size(), count) << name;
        EXPECT_NEAR(longest, kilometres, 0.2 * kilometres) << name;
    }
}

TEST(Beam, RecoversAGaussianAndItsAngleEastOfNorth) {
    const Lattice lattice = image_lattice(64, 1);
    std::vector<float> psf;
    for (int row = 0; row < 64; ++row) {
        for (int column = 0; column < 64; ++column) {
            const double along = lattice.l(column) * std::sin(0.5) + lattice.m(row) * std::cos(0.5);
            const double across = lattice.l(column) * std::cos(0.5) - lattice.m(row) * std::sin(0.5);
            psf.push_back(static_cast<float>(std::pow(0.5, std::pow(along / 10, 2) + std::pow(across / 4, 2))));
        }
    }
    const Beam beam = fit_beam(psf, lattice).value_or(Beam{});
    EXPECT_NEAR(beam.major, 20, 1e-4);
    EXPECT_NEAR(beam.minor, 8, 1e-4);
    EXPECT_NEAR(beam.position_angle, 0.5, 1e-5);
    EXPECT_FALSE(fit_beam(std::vector(psf.size(), 1.0F), lattice));
}

} // namespace
} // namespace phasor::test
