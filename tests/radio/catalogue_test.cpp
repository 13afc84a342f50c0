#include "core/base/random.hpp"
#include "core/device/cpu.hpp"
#include "core/image/device_raster.hpp"
#include "core/radio/sources/source_finder.hpp"
#include "core/radio/sources/source_on_sky.hpp"
#include "tests/support/backends.hpp"
#include "tests/support/checks.hpp"

namespace phasor::test {
namespace {

using namespace radio;
using Kind = FoundSource::Kind;

constexpr int side = 200;
constexpr double beam_width = 4;
constexpr double beam_area = pi * beam_width * beam_width / (4 * std::numbers::ln2);

/// A restored image, drawn from the definitions.
struct Picture {
    std::vector<double> pixels = std::vector<double>(std::size_t{side} * side);

    /// Widths are in pixels, with the beam in them. The major axis lies along the rows.
    void add(ImagePoint centre, double flux, double major = beam_width, double minor = beam_width) {
        const double peak = flux * beam_width * beam_width / (major * minor);
        const auto inside = [](double place) { return static_cast<int>(clamped<double>(place, 0, side)); };
        for (int y = inside(centre.y - 3 * minor); y < inside(centre.y + 3 * minor); ++y) {
            for (int x = inside(centre.x - 3 * major); x < inside(centre.x + 3 * major); ++x) {
                pixels[y * side + x] +=
                    peak * std::exp2(-4 * (std::pow((x - centre.x) / major, 2) + std::pow((y - centre.y) / minor, 2)));
            }
        }
    }

    /// Correlated as the beam is: white noise under a Gaussian that is narrower by the root of two.
    void add_noise(double deviation, std::uint64_t seed) {
        constexpr double width = beam_width / std::numbers::sqrt2;
        Random random(seed);
        for (int y = -4; y < side + 4; ++y) {
            for (int x = -4; x < side + 4; ++x) {
                add({1.0 * x, 1.0 * y}, deviation * random.normal_pair().re / std::sqrt(beam_area), width, width);
            }
        }
    }
};

class Cataloguing : public BackendTest {
protected:
    static std::vector<FoundSource> sources_in(const Picture& picture) {
        const auto image = raster_of<float, Cpu>({side, side}, Reading::largest, [&](int row, int column) {
            return static_cast<float>(picture.pixels[row * side + column]);
        });
        const Progress progress;
        return find_sources(*image, LocalNoise(*image, beam_width), {beam(), 5, 0, false, false}, *make_imager(),
                            progress);
    }

    static GaussianShape beam() { return shape_of({beam_width, beam_width, 0}, 1); }
};
ON_BOTH_BACKENDS(Cataloguing);

TEST_P(Cataloguing, AShellIsOneExtendedSourceWithItsFluxAndMoments) {
    constexpr double radius = 15;
    constexpr int knots = 90;
    Picture picture;
    for (int knot = 0; knot < knots; ++knot) {
        const double angle = 2 * pi * knot / knots;
        picture.add({90 + radius * std::cos(angle), 110 + radius * std::sin(angle)}, 1 + 0.5 * std::cos(3 * angle));
    }
    picture.add_noise(0.05, 1);
    const auto sources = sources_in(picture);
    ASSERT_EQ(sources.size(), 1);
    const FoundSource& shell = sources.front();
    EXPECT_EQ(shell.kind, Kind::extended);
    EXPECT_NEAR(shell.flux, knots, 2);
    EXPECT_FLOAT_EQ(shell.fit.peak, std::ranges::max(picture.pixels));
    EXPECT_LT(std::hypot(shell.fit.centre.x - 90, shell.fit.centre.y - 110), 0.2);
    // A ring's variance along an axis is half its squared radius.
    EXPECT_NEAR(shell.fit.shape.widths(1).value_or(Beam{}).major,
                std::hypot(radius * std::sqrt(4 * std::numbers::ln2), beam_width), 0.5);
}

TEST_P(Cataloguing, APointOnAPlateauIsMeasuredAboveIt) {
    Picture picture;
    for (int y = 80; y < 120; y += 2) {
        for (int x = 80; x < 120; x += 2) {
            picture.add({1.0 * x, 1.0 * y}, 0.25);
        }
    }
    picture.add({95.3, 104.6}, 4);
    picture.add_noise(0.02, 2);
    const auto sources = sources_in(picture);
    ASSERT_EQ(sources.size(), 2);
    EXPECT_EQ(sources[0].kind, Kind::point);
    EXPECT_NEAR(sources[0].flux, 4, 0.1);
    EXPECT_EQ(sources[1].kind, Kind::extended);
    EXPECT_NEAR(sources[1].flux, 100, 2);
}

TEST_P(Cataloguing, BlendedPointsKeepTheirOwnFluxes) {
    Picture picture;
    picture.add({100.2, 100}, 3);
    picture.add({106.2, 101.5}, 1.5);
    picture.add_noise(0.01, 3);
    const auto sources = sources_in(picture);
    ASSERT_EQ(sources.size(), 2);
    EXPECT_NEAR(sources[0].flux, 3, 0.05);
    EXPECT_NEAR(sources[1].flux, 1.5, 0.05);
    EXPECT_NEAR(sources[1].fit.centre.x, 106.2, 0.1);
}

TEST_P(Cataloguing, ANeighbourWithNoSummitOfItsOwnIsFound) {
    Picture picture;
    picture.add({100.2, 100}, 100);
    picture.add({100.5, 105.2}, 4);
    picture.add_noise(0.005, 4);
    const auto sources = sources_in(picture);
    ASSERT_EQ(sources.size(), 2);
    EXPECT_NEAR(sources[0].flux, 100, 0.05);
    EXPECT_NEAR(sources[1].flux, 4, 0.05);
}

TEST_P(Cataloguing, ACoreIsToldFromItsHalo) {
    Picture picture;
    picture.add({100.2, 100}, 10);
    picture.add({100.2, 100}, 30, 17, 17);
    picture.add_noise(0.005, 5);
    const auto sources = sources_in(picture);
    ASSERT_EQ(sources.size(), 2);
    EXPECT_EQ(sources[0].kind, Kind::point);
    EXPECT_NEAR(sources[0].flux, 10, 0.1);
    EXPECT_NEAR(sources[1].flux, 30, 0.2);
}

TEST_P(Cataloguing, ASourceBeyondTheEdgeIsNotListedOnIt) {
    Picture picture;
    picture.add({-2.3, 100}, 5);
    picture.add({50, 2}, 1);
    picture.add_noise(0.005, 6);
    const auto sources = sources_in(picture);
    ASSERT_EQ(sources.size(), 1);
    EXPECT_NEAR(sources[0].flux, 1, 0.03);
}

TEST_P(Cataloguing, RandomBlobsKeepTheirFluxAndNoPeakIsInvented) {
    for (std::uint64_t seed = 0; seed < 20; ++seed) {
        Random random(seed);
        Picture picture;
        double total = 0;
        for (std::uint64_t blob = 0; blob < 2 + seed; ++blob) {
            const double major = random.uniform(beam_width, 14);
            const double minor = random.uniform(beam_width, 14);
            const double flux = random.uniform(0.5, 2) * major * minor / (beam_width * beam_width);
            picture.add({random.uniform(82, 118), random.uniform(82, 118)}, flux, major, minor);
            total += flux;
        }
        picture.add_noise(0.02, seed);
        double listed = 0;
        for (const FoundSource& source : sources_in(picture)) {
            listed += source.flux;
            EXPECT_LT(source.fit.peak, 1.1 * std::ranges::max(picture.pixels)) << seed;
        }
        EXPECT_NEAR(listed / total, 1, 0.07) << seed;
    }
}

TEST_P(Cataloguing, UncertaintiesAreTheScatterOverMuchNoise) {
    const SkyFrame frame{{}, {100, 100}, 1e-6};
    for (const auto& [major, minor] : {std::pair{beam_width, beam_width}, {8.0, 5.0}}) {
        const double flux = major * minor / (beam_width * beam_width);
        std::map<std::string, double> squares; // of errors, in stated deviations
        int count = 0;
        for (std::uint64_t seed = 0; seed < 10; ++seed) {
            Picture picture;
            for (int place = 0; place < 16; ++place) {
                const auto [row, column] = Shape{4, 4}.pixel(place);
                picture.add({25.0 + 50 * column, 25.0 + 50 * row}, flux, major, minor);
            }
            picture.add_noise(0.02, seed);
            for (FoundSource source : sources_in(picture)) {
                source.noise = 0.02;
                const SourceOnSky sky = on_the_sky(source, beam(), frame);
                squares["flux"] += std::pow((source.flux - flux) / sky.errors.flux, 2);
                squares["peak"] += std::pow((source.fit.peak - 1) / sky.errors.peak, 2);
                squares["east"] +=
                    std::pow(std::remainder(source.fit.centre.x - 25, 50) * frame.cell / sky.errors.east, 2);
                squares["north"] +=
                    std::pow(std::remainder(source.fit.centre.y - 25, 50) * frame.cell / sky.errors.north, 2);
                if (major > beam_width) {
                    squares["major"] += std::pow((sky.widths.major - major * frame.cell) / sky.errors.widths.major, 2);
                    squares["angle"] += std::pow(
                        std::remainder(sky.widths.position_angle - pi / 2, pi) / sky.errors.widths.position_angle, 2);
                }
                ++count;
            }
        }
        EXPECT_EQ(count, 160);
        for (const auto& [name, sum] : squares) {
            EXPECT_NEAR(std::sqrt(sum / count), 1, 0.25) << name << " of width " << major;
        }
    }
}

TEST(SourceOnSky, CountsItsAngleFromNorthAtTheSource) {
    const SkyFrame frame{{90 * degree, -60 * degree}, {}, arcsecond};
    const SkyPosition place{120 * degree, -50 * degree};
    const auto pixel_at = [&](double east, double north) {
        return frame.to_image({place.right_ascension + east / std::cos(place.declination), place.declination + north})
            .value_or(ImagePoint{});
    };
    // A source 20 arcsec long at 30 degrees, and very thin.
    const ImagePoint centre = pixel_at(0, 0);
    const ImagePoint end = pixel_at(20 * arcsecond * std::sin(30 * degree), 20 * arcsecond * std::cos(30 * degree));
    const Beam drawn{std::hypot(end.x - centre.x, end.y - centre.y), 0.1,
                     std::atan2(centre.x - end.x, end.y - centre.y)};
    ASSERT_GT(std::abs(drawn.position_angle - 30 * degree), 20 * degree);
    const SourceOnSky found =
        on_the_sky({Kind::resolved, {1, centre, shape_of(drawn, 1)}, 1, 0.1}, shape_of({0.1, 0.1, 0}, 1), frame);
    EXPECT_NEAR(found.widths.position_angle / degree, 30, 0.02);
    EXPECT_NEAR(found.widths.major / arcsecond, 20, 0.01);
}

} // namespace
} // namespace phasor::test
