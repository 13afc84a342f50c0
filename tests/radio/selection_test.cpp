#include "app/files/outputs.hpp"
#include "core/device/cpu.hpp"
#include "core/formats/fits_file.hpp"
#include "core/formats/layers/layer_file.hpp"
#include "core/image/device_raster.hpp"
#include "core/radio/engine/input.hpp"
#include "core/radio/io/visibility_reader.hpp"
#include "tests/support/backends.hpp"
#include "tests/support/checks.hpp"
#include "tests/support/files.hpp"
#include "tests/support/radio_oracle.hpp"

#include <fmt/format.h>

namespace phasor::test {
namespace {

using Parameters = std::map<std::string, std::string>;

class Selecting : public BackendTest {
protected:
    static Parameters small(Parameters changes = {}) {
        changes.merge(Parameters{{"layout", "vla"},
                                 {"frequency", "1GHz"},
                                 {"bandwidth", "300MHz"},
                                 {"channels", "4"},
                                 {"duration", "4h"},
                                 {"times", "4"},
                                 {"size", "32"},
                                 {"cell", "0.4arcsec"},
                                 {"sky-width", "12arcsec"},
                                 {"sources", "4"}});
        return changes;
    }

    static std::vector<double> dirty(const Parameters& changes, const std::string& input = "simulation") {
        return pixels_of(*run("radio", input, small(changes), false).layer("dirty").raster);
    }

    static std::vector<PlainSample> samples() {
        Progress progress;
        return plain_samples(radio::load_input(radio_settings("simulation", small()), {}, progress).visibilities);
    }

    ScratchFolder folder_;
};
ON_BOTH_BACKENDS(Selecting);

TEST_P(Selecting, RangesAndTheTaperMatchThePlainSum) {
    std::vector<PlainSample> kept;
    for (std::size_t index = 0; PlainSample sample : samples()) {
        const std::size_t channel = index % 4;
        const std::size_t time = index++ / 4 / 351;
        const double length = std::hypot(sample.u, sample.v);
        sample.weight *= std::exp(-std::pow(pi * 2 * arcsecond * length, 2) / (4 * std::numbers::ln2));
        if (channel >= 1 && channel <= 2 && time >= 1 && time <= 2 && length > 8e3 && length < 7e4) {
            kept.push_back(sample);
        }
    }
    const Parameters selection{{"first-channel", "1"}, {"last-channel", "2"}, {"start-time", "1h"}, {"end-time", "2h"},
                               {"uv-min", "8000"},     {"uv-max", "7e4"},     {"taper", "2arcsec"}};
    EXPECT_LT(relative_error(dirty(selection), plain_dirty_image(kept, 32, 0.4 * arcsecond)), 1e-4);
}

TEST_P(Selecting, AnEmptySelectionListsWhatThereIs) {
    for (const Parameters& empty : {Parameters{{"first-channel", "4"}}, Parameters{{"start-time", "5h"}},
                                    Parameters{{"uv-min", "9"}, {"uv-max", "8"}}}) {
        EXPECT_FAILS_SAYING(dirty(empty), "channels 0 to 3 (850 MHz to 1.15 GHz unflagged), times from 0 to 10800 s");
    }
}

TEST_P(Selecting, AShiftedOblongImageIsAPieceOfALargerOne) {
    const Parameters wide{{"layout", "mwa"},   {"frequency", "50MHz"}, {"bandwidth", "1MHz"}, {"channels", "1"},
                          {"cell", "5arcmin"}, {"sky-width", "20deg"}, {"sources", "300"},    {"size", "256"}};
    const Layer whole = run("radio", "simulation", small(wide), false).layer("dirty");
    const SkyPosition centre = std::get<SkyFrame>(whole.frame).to_sky({50, 200}).value_or(SkyPosition{});
    for (const char* method : {"auto", "w-facets", "direct"}) {
        Parameters piece{{"size", "30,45"},
                         {"method", method},
                         {"centre-ra", fmt::to_string(centre.right_ascension)},
                         {"centre-dec", fmt::to_string(centre.declination)},
                         {"shift-east", "10arcmin"}};
        piece.insert(wide.begin(), wide.end());
        const Result result = image("simulation", small(piece));
        const auto expected = std::get<std::vector<float>>(whole.raster->crop({{185, 26}, {30, 45}}));
        EXPECT_LT(relative_error(pixels_of(*result.layer("dirty").raster), {expected.begin(), expected.end()}), 3e-4)
            << method;
        EXPECT_NEAR(carried({0, 0}, result.layer("dirty").frame, whole.frame).value_or(ImagePoint{}).x, 26, 1e-6);
        EXPECT_EQ(result.layer("psf").statistics.peak, (Pixel{15, 22}));
    }
}

TEST_P(Selecting, ACubesPlanesAreItsChannelsImages) {
    const Result result =
        run("radio", "simulation", small({{"output-channels", "2"}, {"weighting", "uniform"}}), false);
    const Layer& cube = result.layers.front();
    ASSERT_TRUE(cube.planes);
    EXPECT_LT(relative_error(pixels_of(*cube.planes->back().raster),
                             dirty({{"first-channel", "2"}, {"weighting", "uniform"}})),
              1e-4);
    write_fits(folder_ / "cube.fits", cube);
    const FitsFile file = FitsFile::open(folder_ / "cube.fits");
    EXPECT_EQ(file.number("NAXIS3"), 2);
    EXPECT_NEAR(file.number("CRVAL3").value_or(0), 0.9e9, 1);
    EXPECT_NEAR(file.number("CDELT3").value_or(0), 0.2e9, 1);
}

TEST_P(Selecting, EditedStationsGiveTheEditedFilesImage) {
    const std::string three = folder_.write("three.txt", "0 0 0\n900 50 0\n-40 700 0\n");
    const std::string other = folder_.write("other.txt", "900 50 0\n-300 1200 0\n10 -800 0\n");
    const auto with = [](const std::string& layout, const char* edits) {
        return dirty({{"layout", layout}, {"latitude", "30deg"}, {"array-edits", edits}});
    };
    EXPECT_LT(relative_error(with(three, "move 3 -300 1200; Add 10, -800; remove 1"), with(other, "auto")), 1e-4);
    EXPECT_FAILS_SAYING(with(three, "move 4 0 0"), "from 1 to 3");
}

TEST_P(Selecting, AnImageAsTheSkyIsItsPixelsAsSources) {
    const SkyFrame frame{{90 * degree, 34 * degree}, {20, 15}, 0.4 * arcsecond, "ICRS"};
    auto pixels = Buffer<float, Cpu>::zeroed(1200);
    pixels.data()[Shape{30, 40}.index(22, 9)] = 3;
    write_fits(folder_ / "sky.fits",
               {.frame = frame, .raster = make_raster(std::move(pixels), {30, 40}, Reading::largest)});
    const SkyPosition place = frame.to_sky({9, 22}).value_or(SkyPosition{});
    const std::string listed =
        folder_.write("sky.txt", fmt::format("{} {} 3\n", place.right_ascension / degree, place.declination / degree));
    const auto of = [](const std::string& sky) {
        return dirty({{"sky", sky}, {"declination", "34deg"}, {"sky-width", "auto"}});
    };
    EXPECT_LT(relative_error(of(folder_ / "sky.fits"), of(listed)), 2e-4);
}

TEST_P(Selecting, ASimulationWrittenAsUvfitsGivesTheSameImage) {
    const Result result = run("radio", "simulation", small(), false);
    write_output(folder_ / "sim.uvfits", result, result.layers.front());
    // CASA imports only correlations, and takes an unnamed clock as TAI.
    const FitsFile file = FitsFile::open(folder_ / "sim.uvfits");
    EXPECT_EQ(file.number("CRVAL3"), -5);
    EXPECT_EQ(file.number("NAXIS3"), 2);
    ASSERT_TRUE(file.move_to_table("AIPS AN"));
    EXPECT_EQ(file.text("TIMSYS"), "UTC");
    const Parameters later{{"start-time", "2h"}, {"first-channel", "1"}};
    EXPECT_LT(relative_error(dirty(later, folder_ / "sim.uvfits"), dirty(later)), 1e-5);
    EXPECT_FAILS_SAYING(dirty({{"polarisation", "V"}}, folder_ / "sim.uvfits"),
                        "Stokes V needs XY and YX, RR and LL, or V, but there is only XX, YY");
}

TEST_P(Selecting, ASkysHeaderIsFollowedOrRefused) {
    const auto with = [&](Pixel lit, std::vector<HeaderEntry> header) {
        header.insert(header.end(),
                      {{"CTYPE1", "RA---SIN"}, {"CDELT1", -1e-4}, {"CDELT2", 1e-4}}); // the first of a name counts
        std::filesystem::remove(folder_ / "sky.fits");
        FitsFile file = FitsFile::create(folder_ / "sky.fits");
        std::array<long, 2> lengths{8, 8};
        std::array<float, 64> pixels{};
        pixels.at(8 * lit.row + lit.column) = 2;
        file.call(ffcrim, FLOAT_IMG, 2, lengths.data());
        file.write(header);
        file.call(ffppre, 1, 1, 64, pixels.data());
        file.close();
        return dirty({{"sky", folder_ / "sky.fits"}, {"sky-width", "auto"}});
    };
    const std::vector<double> plain = with({6, 1}, {});
    EXPECT_LT(relative_error(with({2, 7}, {{"CD1_1", 1e-4}, {"CD2_2", -1e-4}}), plain), 1e-4);
    EXPECT_NEAR(std::ranges::max(with({6, 1}, {{"BUNIT", "mJy/pixel"}})) / std::ranges::max(plain), 1e-3, 1e-7);
    EXPECT_FAILS_SAYING(with({6, 1}, {{"CROTA2", 90.0}}), "north up");
    EXPECT_FAILS_SAYING(with({6, 1}, {{"BUNIT", "K"}}), "Jy/pixel");
}

TEST(Skies, ThatMissTheImageAreNotedWithARemedy) {
    const ScratchFolder folder;
    Parameters parameters{{"sky", folder.write("sky.txt", "ra dec flux\n91 -26 1\n120.5 -43 10\n")}, {"times", "1"}};
    const auto note = [&](double cell) {
        Progress progress;
        return radio::empty_image_note(radio::load_input(radio_settings("simulation", parameters), {}, progress),
                                       radio::image_lattice(64, cell));
    };
    EXPECT_FALSE(note(0.1 * degree));
    const Note missed = note(10 * arcsecond).value_or(Note(""));
    EXPECT_THAT(missed.text, testing::HasSubstr("no source is in the image"));
    parameters.insert(missed.remedy.begin(), missed.remedy.end());
    EXPECT_FALSE(note(0.001 * arcsecond));
}

TEST(Centres, MayBeSexagesimal) {
    for (const auto& [ra, dec] :
         {std::pair{"12:30:00", "-00:30:00"}, {"12h30m00s", "−0°30′00″"}, {"187d30m0s", "-0d30m0s"}}) {
        const Settings settings = radio_settings("simulation", {{"centre-ra", ra}, {"centre-dec", dec}});
        EXPECT_DOUBLE_EQ(settings.number("centre-ra"), 187.5 * degree);
        EXPECT_DOUBLE_EQ(settings.number("centre-dec"), -0.5 * degree);
    }
}

TEST(Polarisations, BothKindsOfFeedGiveBackTheStokesParameters) {
    constexpr float i = 7;
    constexpr float q = 1;
    constexpr float u = 2;
    constexpr float v = 3;
    using Feed = std::pair<std::vector<std::string>, std::array<Complex<float>, 4>>;
    for (const Feed& feed : {Feed{{"XX", "XY", "YX", "YY"}, {{{i + q, 0}, {u, v}, {u, -v}, {i - q, 0}}}},
                             Feed{{"LR", "RL", "LL", "RR"}, {{{q, -u}, {q, u}, {i - v, 0}, {i + v, 0}}}}}) {
        for (const auto& [name, expected] : {std::pair{"I", i}, {"Q", q}, {"U", u}, {"V", v}}) {
            const radio::WeightedSample sample =
                Polarisation::find(name, feed.first).value_or(Polarisation{})([&](std::size_t index) {
                    return radio::WeightedSample{feed.second.at(index), 1};
                });
            EXPECT_FLOAT_EQ(sample.value.re, expected) << name;
            EXPECT_FLOAT_EQ(sample.value.im, 0) << name;
        }
    }
}

} // namespace

} // namespace phasor::test
