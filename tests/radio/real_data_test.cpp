#include "core/formats/fits_file.hpp"
#include "tests/support/backends.hpp"
#include "tests/support/checks.hpp"
#include "tests/support/files.hpp"

#include <fmt/format.h>

namespace phasor::test {
namespace {

std::vector<double> reference_image(const std::string& name) {
    const FitsFile file = FitsFile::open(real_data("radio/reference/" + name));
    std::vector<double> pixels(
        static_cast<std::size_t>(file.number("NAXIS1").value_or(0) * file.number("NAXIS2").value_or(0)));
    file.call(ffgpvd, 1, 1, std::ssize(pixels), 0.0, pixels.data(), nullptr);
    return pixels;
}

class RealData : public BackendTest {
protected:
    void SetUp() override {
        SKIP_WITHOUT_REAL_DATA();
        BackendTest::SetUp();
    }

    static std::string file(const std::string& name) { return real_data("radio/" + name).string(); }

    std::string unpacked(const std::string& name) {
        EXPECT_EQ(std::system(fmt::format("tar -xf '{}.tar.xz' -C '{}'", file(name), folder_.path().string()).c_str()),
                  0);
        return folder_ / name;
    }

    static double error_against(const Result& result, const std::string& reference) {
        return relative_error(pixels_of(*result.layers.front().raster), reference_image(reference));
    }

    ScratchFolder folder_;
};
ON_BOTH_BACKENDS(RealData);

TEST_P(RealData, MwaMatchesItsReferenceFromBothFormats) {
    for (const char* name : {"mwa_pupa.ms", "mwa_pupa.uvfits"}) {
        const Result result = image(file(name), {{"size", "512"}, {"cell", "80arcsec"}});
        const Layer& dirty = result.layers.front();
        EXPECT_LT(error_against(result, "mwa_pupa_dft.fits"), 1e-4) << name;
        EXPECT_EQ(measured(result, "samples"), 49255);
        EXPECT_NEAR(dirty.statistics.maximum, 16.577484, 2e-3);
        EXPECT_EQ(dirty.statistics.peak, (Pixel{.row = 240, .column = 220}));
        EXPECT_NEAR(std::get<SkyFrame>(dirty.frame).centre.right_ascension / degree, 124.999995, 1e-6);
        EXPECT_EQ(std::get<SkyFrame>(dirty.frame).system, "FK5");
    }
}

TEST_P(RealData, MwaGainsFromEveryPlane) {
    for (const char* method : {"w-projection", "w-stacking", "w-facets"}) {
        double last = 0.145;
        for (const int planes : {0, 1, 2, 4, 6}) {
            const Result result =
                run("radio", file("mwa_pupa.ms"),
                    {{"size", "512"}, {"cell", "80arcsec"}, {"method", method}, {"w-planes", std::to_string(planes)}},
                    false);
            const double error = error_against(result, "mwa_pupa_dft.fits");
            EXPECT_LT(error, planes == 4 ? lesser(last, 0.096) : last) << method << planes;
            last = error;
        }
    }
}

TEST_P(RealData, PlanesNeverHarmTheWholeSky) {
    const auto error_with = [](int planes) {
        return error_against(run("radio", file("eda2_allsky.uvfits"),
                                 {{"size", "256"},
                                  {"cell", "1700arcsec"},
                                  {"method", "w-stacking"},
                                  {"w-planes", std::to_string(planes)}},
                                 false),
                             "eda2_horizon_dft.fits");
    };
    double last = error_with(0);
    for (const int planes : {1, 2, 4, 8, 16}) {
        const double error = error_with(planes);
        EXPECT_LT(error, 1.01 * last) << planes;
        last = error;
    }
    EXPECT_LT(last, 1e-4);
}

TEST_P(RealData, PuppisAIsOneExtendedSource) {
    const Result result =
        run("radio", file("mwa_pupa.ms"),
            {{"size", "512"}, {"cell", "80arcsec"}, {"weighting", "briggs"}, {"deconvolve", "clean"}}, false);
    EXPECT_EQ(cell(result, 0, "shape"), Value("extended"));
    EXPECT_LT(std::hypot(figure(result, 0, "column") - 234, figure(result, 0, "row") - 246), 4);
    EXPECT_NEAR(figure(result, 0, "flux_jy"), 273, 20);
}

TEST_P(RealData, MwaByEveryMethod) {
    const auto error_with = [](const std::string& name, const std::string& value) {
        return error_against(image(file("mwa_pupa.ms"), {{"size", "512"}, {"cell", "80arcsec"}, {name, value}}),
                             "mwa_pupa_dft.fits");
    };
    for (const char* method : {"w-facets", "w-projection", "w-stacking"}) {
        EXPECT_LT(error_with("method", method), 1e-4) << method;
    }
    EXPECT_NEAR(error_with("method", "fft"), 0.14, 0.005);
    EXPECT_LT(error_with("accuracy", "1e-9"), 1e-7); // Stokes I is kept in single precision
}

TEST_P(RealData, Eda2MatchesOutToTheHorizon) {
    EXPECT_LT(error_against(image(file("eda2_allsky.uvfits"), {{"size", "256"}, {"cell", "1700arcsec"}}),
                            "eda2_horizon_dft.fits"),
              1e-4);
}

TEST_P(RealData, VlbaMatchesWithTwoIfs) {
    const Result result = image(file("vlba_m87_mojave.uvfits"), {{"size", "256"}, {"cell", "0.2mas"}});
    EXPECT_LT(error_against(result, "vlba_m87_dft.fits"), 1e-4);
    EXPECT_NEAR(measured(result, "peak"), 1.5274764, 2e-4);
}

TEST_P(RealData, EachImagesAccuratelyWithNoSettings) {
    for (const char* name : {"mwa_pupa.ms", "eda2_allsky.uvfits", "vlba_m87_mojave.uvfits"}) {
        const Result result = image(file(name), {});
        EXPECT_LT(measured(result, "error"), 1e-4) << name;
        EXPECT_THAT(notes_of(result), testing::IsEmpty()) << name;
    }
}

TEST_P(RealData, AlmaFallsToItsSecondField) {
    const std::string path = unpacked("alma_multispw_multifield.ms");
    const Result result = image(path, {});
    EXPECT_LT(measured(result, "error"), 1e-4);
    EXPECT_THAT(notes_of(result), testing::Contains(testing::HasSubstr("field 1 (J1423-7829)")));
    EXPECT_FAILS_SAYING(image(path, {{"field", "0"}}), "field 0 has no usable sample");
}

TEST_P(RealData, UnusableFilesSayWhy) {
    EXPECT_FAILS_SAYING(image(file("paper_pair.uvfits"), {}), "only XY");
    EXPECT_FAILS_SAYING(image(unpacked("paper_pair.ms"), {}), "only XY");
    EXPECT_FAILS_SAYING(image(file("mwa_1061316296_allflagged.uvfits"), {}), "all are flagged");
    EXPECT_FAILS_SAYING(image(file("reference/mwa_pupa_dft.fits"), {}), "not UVFITS");
    EXPECT_FAILS_SAYING(image(file("paper_pair.ms.tar.xz"), {}), "unpack");
}

TEST_P(RealData, EveryLayoutSimulates) {
    for (const auto& [name, stations] : {std::pair{"lofar_nl.itrf", 57},
                                         {"meerkat.itrf", 64},
                                         {"vlaa.itrf", 27},
                                         {"vlad.itrf", 27},
                                         {"mwa_phase1.enu", 128},
                                         {"ska_low_aa4.enu", 512}}) {
        std::map<std::string, std::string> parameters{
            {"layout", file(fmt::format("layouts/{}.txt", name))}, {"times", "1"}, {"channels", "1"}, {"size", "64"}};
        if (std::string_view(name).ends_with("enu")) {
            parameters["latitude"] = "-26.7deg";
        }
        EXPECT_EQ(measured(image("simulation", parameters), "samples"), stations * (stations - 1) / 2) << name;
    }
}

} // namespace
} // namespace phasor::test
