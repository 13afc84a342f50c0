#include "app/files/recipes.hpp"
#include "core/formats/fits_file.hpp"
#include "tests/support/checks.hpp"
#include "tests/support/command_line.hpp"
#include "tests/support/files.hpp"
#include "tests/support/measurement_set_builder.hpp"
#include "tests/support/uvfits_builder.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <cstring>
#include <regex>

namespace phasor::test {
namespace {

using testing::HasSubstr;

TEST_F(CommandLine, WritesImagesAndAReport) {
    folder_.write("sky.txt", "90 -26.7 2\n");
    ASSERT_EQ(image("simulation --sky sky.txt --declination -26.7deg --size 65 --cell 60arcsec --repeat 3 --out a.fits "
                    "--out psf=psf.npy --out a.png --report a.json"),
              0)
        << output_;

    const FitsFile fits = FitsFile::open(folder_ / "a.fits");
    EXPECT_EQ(fits.text("CTYPE1"), "RA---SIN");
    EXPECT_EQ(fits.number("CRPIX1"), 33);
    EXPECT_DOUBLE_EQ(fits.number("CDELT1").value_or(0), -1.0 / 60);
    EXPECT_DOUBLE_EQ(fits.number("CRVAL2").value_or(0), -26.7);
    EXPECT_GE(fits.number("BMAJ"), fits.number("BMIN").value_or(HUGE_VAL));
    float centre = 0;
    fits.call(ffgpve, 1, 32 * 65 + 33, 1, 0.0F, &centre, nullptr);
    EXPECT_NEAR(centre, 2, 1e-3);

    const std::string npy = contents_of(folder_ / "psf.npy");
    ASSERT_EQ(npy.size(), 128 + sizeof(float) * 65 * 65);
    EXPECT_THAT(npy, HasSubstr("{'descr': '<f4', 'fortran_order': False, 'shape': (65, 65), }"));
    std::memcpy(&centre, &npy[128 + sizeof(float) * (32 * 65 + 32)], sizeof centre);
    EXPECT_NEAR(centre, 1, 1e-3);
    EXPECT_THAT(contents_of(folder_ / "a.png"), testing::StartsWith("\x89PNG"));

    const auto report = nlohmann::json::parse(contents_of(folder_ / "a.json"));
    EXPECT_EQ(report["parameters"]["size"], 65);
    EXPECT_NE(report["parameters"]["method"], "auto");
    EXPECT_LT(report["metrics"]["error"], 1e-4);
    EXPECT_GT(report["milliseconds"]["load"], 0);
    EXPECT_GT(report["milliseconds"]["stages"]["weights"], 0);
}

TEST_F(CommandLine, EverySmallPresetRunsCleanly) {
    for (const Preset& preset : presets()) {
        if (!preset.recipe.title.starts_with("Large")) {
            EXPECT_EQ(shell("phasor-cli run " + preset.input), 0) << output_;
            EXPECT_THAT(output_, testing::Not(HasSubstr("Note"))) << preset.input;
        }
    }
}

TEST_F(CommandLine, AMissedLimitExitsWithThreeAndStillReports) {
    ASSERT_EQ(shell("phasor-cli focus preset:scansar --out slc.npy"), 0) << output_;
    EXPECT_EQ(shell("phasor-cli targets slc.npy --pslr-limit -20 --out t.csv --report t.json"), 3) << output_;
    const auto targets = nlohmann::json::parse(contents_of(folder_ / "t.json"))["metrics"]["targets"];
    ASSERT_EQ(targets.size(), 9);
    EXPECT_NEAR(targets[0]["range"]["pslr_db"], -13.26, 0.3);
    EXPECT_EQ(targets[8]["verdict"], "fail");
    EXPECT_THAT(contents_of(folder_ / "t.csv"), testing::StartsWith("row,column,power_db,range.pslr_db"));
    EXPECT_EQ(image("preset:scansar"), 2);
}

TEST_F(CommandLine, WrongUsageExitsWithTwo) {
    for (const auto& [arguments, words] : {std::pair{"preset:demo --size 7", "8 to 32768"},
                                           {"preset:demo --colour red", "--colour"},
                                           {"preset:nope", "preset:demo"},
                                           {"preset:demo --out a.jpg", ".fits, .npy, .png"},
                                           {"preset:demo --out beam=a.fits", "dirty, psf"},
                                           {"preset:demo --out a.npy --out psf=a.npy", "two outputs"}}) {
        EXPECT_EQ(image(arguments), 2) << arguments;
        EXPECT_THAT(output_, HasSubstr(words));
    }
}

TEST_F(CommandLine, AFailureLeavesExistingFilesAlone) {
    const std::string data = UvfitsBuilder{.groups = {{1e-6F, 0, 0, 258, 1, 0, 0, 1, 0, 0}}}.bytes();
    folder_.write("flagged.fits", data);
    folder_.write("cut.uvfits", data.substr(0, 2890));
    folder_.write("kept.fits", "precious");
    for (const auto& [arguments, words] :
         {std::pair{"flagged.fits", "flagged"},
          {"cut.uvfits", "truncated"},
          {"absent.ms", "no such file"},
          {"simulation --size 32768 --method w-stacking --facets 1 --precision double", "memory"},
          {"simulation --out nowhere/b.fits", "cannot write"}}) {
        EXPECT_EQ(image(fmt::format("{} --out kept.fits", arguments)), 1) << arguments;
        EXPECT_THAT(output_, HasSubstr(words));
    }
    EXPECT_EQ(image("flagged.fits --out ./flagged.fits"), 2);
    EXPECT_EQ(shell("ulimit -f 16; phasor-cli image simulation --backend cpu --size 256 --out kept.fits"), 1)
        << output_;
    EXPECT_EQ(contents_of(folder_ / "kept.fits"), "precious");
    EXPECT_EQ(contents_of(folder_ / "flagged.fits"), data);
    EXPECT_EQ(shell("test -z \"$(find . -name '.phasor*')\""), 0);
}

TEST_F(CommandLine, AnInterruptCancelsTheRun) {
    for (const char* signal : {"INT", "HUP"}) {
        EXPECT_EQ(shell(fmt::format("timeout --preserve-status --foreground -s {} 2 phasor-cli image simulation "
                                    "--method direct --size 8192 --out a.fits",
                                    signal)),
                  1);
        EXPECT_THAT(output_, HasSubstr("cancelled"));
        EXPECT_FALSE(std::filesystem::exists(folder_ / "a.fits"));
    }
}

TEST_F(CommandLine, AFullDiskLeavesTheOldFileAndNoOther) {
    for (const std::string name : {"old.fits", "old.npy", "old.tif", "old.png", "old.pdf", "old.uvfits"}) {
        folder_.write(name, "precious");
        const char* preset = name == "old.tif" ? "volcano" : "facets";
        EXPECT_EQ(shell(fmt::format("ulimit -f 8; phasor-cli run preset:{} --backend cpu --out {}", preset, name)), 1)
            << name;
        EXPECT_THAT(output_, HasSubstr("cannot write " + name));
        EXPECT_TRUE(contents_of(folder_ / name) == "precious") << name;
        EXPECT_EQ(shell("! ls .phasor-*"), 0) << output_;
    }
}

TEST_F(CommandLine, InfoSaysWhyNoGpuIsUsed) {
    ASSERT_EQ(shell("CUDA_VISIBLE_DEVICES= PHASOR_VECTOR_BITS=128 phasor-cli info"), 0);
    EXPECT_THAT(output_, HasSubstr("128-bit vectors"));
    EXPECT_THAT(output_, testing::ContainsRegex("GPU +not used: .*(CUDA|driver)"));
}

TEST_F(CommandLine, SaysWhenAParameterHasNoEffect) {
    EXPECT_EQ(image("simulation --size 32 --robust 1"), 0);
    EXPECT_THAT(output_, HasSubstr("robust has no effect here; it applies when weighting is briggs"));
}

TEST_F(CommandLine, TheManualListsEveryParameterAsDescribed) {
    if (!std::filesystem::exists(source_file("docs"))) {
        GTEST_SKIP() << "The source tree is not here";
    }
    ASSERT_EQ(shell("phasor-cli parameters"), 0);
    EXPECT_EQ(contents_of(source_file("docs/parameters.md")), output_)
        << "Run: phasor-cli parameters > docs/parameters.md";
}

TEST_F(CommandLine, TheManualsExamplesRun) {
    if (!std::filesystem::exists(source_file("docs"))) {
        GTEST_SKIP() << "The source tree is not here";
    }
    const std::string page = contents_of(source_file("docs/command-line.md"));
    std::smatch block;
    ASSERT_TRUE(std::regex_search(page, block, std::regex("```toml\n([^`]*)```")));
    folder_.write("facets.toml", block[1]);
    const std::regex commands("```sh\n((build/bin/phasor-cli|phasor-cli|mpirun) [^`]*)```");
    // What the README's examples name.
    MeasurementSetBuilder{.windows = {{{1e9}, {9, 12}}}, .rows = {{.values = {1, 3}, .weights = {1, 1}}}}.write(
        folder_ / "observation.ms");
    ASSERT_EQ(shell("mkdir build; ln -s \"$(dirname \"$(command -v phasor-cli)\")\" build/bin; phasor-cli run "
                    "preset:fmcw --out raw=frame.npy; "
                    "phasor-cli run preset:volcano --out wrapped=int.img --out coherence=cor.img; "
                    "for kind in int cor; do mv $kind.img filt.$kind; mv $kind.img.hdr filt.$kind.hdr; done"),
              0)
        << output_;
    for (const char* name : {"README.md", "docs/command-line.md", "docs/large-jobs.md"}) {
        const std::string text = contents_of(source_file(name));
        std::string script;
        for (std::sregex_iterator found(text.begin(), text.end(), commands); found != std::sregex_iterator(); ++found) {
            script += (*found)[1];
        }
        ASSERT_NE(script, "") << name;
        EXPECT_EQ(shell("export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 "
                        "OMPI_MCA_rmaps_base_oversubscribe=1\n" +
                        script),
                  0)
            << name << output_;
    }
}

} // namespace
} // namespace phasor::test
