#include "app/files/saved_work.hpp"
#include "app/runs/chain.hpp"
#include "core/workbench/input_identity.hpp"
#include "tests/support/array_builder.hpp"
#include "tests/support/checks.hpp"
#include "tests/support/command_line.hpp"

namespace phasor::test {
namespace {

using testing::HasSubstr;

class SafeOutputs : public CommandLine {
protected:
    SafeOutputs() {
        folder_.write("data.tif", tiff({{.rows = 2, .columns = 3, .data = phase_}}));
        folder_.write("phase.npy", npy("<f4", "2, 3", false, phase_));
    }

    void write_vrt(const std::string& name, const std::string& source) {
        folder_.write(name, R"(<VRTDataset rasterXSize="3" rasterYSize="2"><VRTRasterBand dataType="Float32" band="1">)"
                            R"(<SimpleSource><SourceFilename relativeToVRT="1">)" +
                                source + "</SourceFilename></SimpleSource></VRTRasterBand></VRTDataset>");
    }
    void write_envi(const std::string& name, const std::string& header) {
        folder_.write(name, phase_);
        folder_.write(header, envi_header(2, 3, 4));
    }
    [[nodiscard]] bool exists(const std::string& name) const { return std::filesystem::exists(folder_ / name); }

    const std::string phase_ = stored_as<float>({0.1, 0.2, 0.3, 0.4, 0.5, 0.6});
};

TEST_F(SafeOutputs, NoneReplacesAFileThatAnInputConsistsOf) {
    write_vrt("data.vrt", "data.tif");
    write_vrt("outer.vrt", "data.vrt");
    write_vrt("page.vrt", "GTIFF_DIR:1:data.tif");
    write_envi("i_VV.img", "i_VV.hdr");
    write_envi("q_VV.img", "q_VV.hdr");
    write_envi("b.img.raw", "b.img.hdr");
    folder_.write("label.ers", "DatasetHeader Begin\nDataSetType = ERStorage\n"
                               "DataFile = \"i_VV.img\"\nByteOrder = LSBFirst\nRasterInfo Begin\n"
                               "CellType = IEEE4ByteReal\nNrOfLines = 2\nNrOfCellsPerLine = 3\nNrOfBands = 1\n"
                               "RasterInfo End\nDatasetHeader End\n");
    folder_.write("sky.csv", "90 -26.7 2\n");
    ASSERT_EQ(shell("cp data.tif old.tif.msk; mkdir a.ms; ln -s ../phase.npy a.ms/table.f0; ln -s b.img.hdr link.json; "
                    "cksum *.tif* *.img* *.hdr *.npy *.csv > before"),
              0);
    for (const char* arguments :
         {"unwrap data.vrt --out '{name}.tif'", "unwrap outer.vrt --out data.tif", "unwrap page.vrt --out data.tif",
          "unwrap phase.npy --coherence outer.vrt --out data.tif",
          "unwrap phase.npy outer.vrt --mask data.vrt --out data.tif", "unwrap i_VV.img --out q_VV.img",
          "unwrap q_VV.hdr --out i_VV.img", "unwrap i_VV.hdr --out i_VV.img", "unwrap label.ers --out i_VV.img",
          "unwrap b.img.raw --out b.img", "unwrap b.img.raw --report link.json",
          "unwrap phase.npy --mask old.tif.msk --out old.tif", "image a.ms --out phase.npy",
          "image a.ms --out a.ms/new.npy", "image a.ms --sky sky.csv --out sky.csv"}) {
        EXPECT_EQ(shell(fmt::format("phasor-cli {}", arguments)), 2) << arguments;
        EXPECT_THAT(output_, testing::ContainsRegex("will not write .* the input")) << arguments;
        EXPECT_THAT(output_, testing::Not(HasSubstr("HDF5"))) << arguments;
    }
    EXPECT_EQ(shell("cksum *.tif* *.img* *.hdr *.npy *.csv | cmp - before"), 0) << output_;

    folder_.write("source.toml", contents_of(folder_ / "data.tif"));
    write_vrt("odd.vrt", "source.toml");
    const auto save = [&] { save_recipe(folder_ / "source.toml", {.engine = "unwrap", .input = folder_ / "odd.vrt"}); };
    EXPECT_THAT(failure_of(save), HasSubstr("a part of the input"));
}

TEST_F(SafeOutputs, AReportMustBeJson) {
    ASSERT_EQ(shell("cp phase.npy a.npy"), 0);
    EXPECT_EQ(shell("phasor-cli unwrap --report *.npy"), 2);
    EXPECT_THAT(output_, HasSubstr("must end in .json"));
    EXPECT_EQ(contents_of(folder_ / "a.npy"), contents_of(folder_ / "phase.npy"));
}

TEST_F(SafeOutputs, SideFilesOfTheReplacedImageGoAndOthersStay) {
    write_envi("x.img", "x.hdr");
    write_envi("y.int", "y.hdr");
    const std::array stale{"x.tif.ovr", "x.tif.aux.xml", "x.tif.msk", "x.tfw", "x.tifw", "x.wld", "x.img.aux.xml"};
    folder_.write("x.tif", "old");
    for (const char* name : stale) {
        folder_.write(name, "old");
    }
    ASSERT_EQ(shell("phasor-cli unwrap phase.npy --out x.tif --out x.img --out y.img"), 0) << output_;
    for (const char* name : stale) {
        EXPECT_FALSE(exists(name)) << name;
    }
    EXPECT_FALSE(exists("x.hdr"));
    EXPECT_TRUE(exists("y.hdr"));
}

TEST_F(SafeOutputs, AWorldFileStaysUnlessItWasOnlyTheReplacedImages) {
    for (const char* name : {"y.tfw", "z.tif", "z.jpg", "z.wld"}) {
        folder_.write(name, "old");
    }
    ASSERT_EQ(shell("phasor-cli unwrap phase.npy --out y.tif --out z.tif"), 0) << output_;
    EXPECT_TRUE(exists("y.tfw"));
    EXPECT_TRUE(exists("z.wld"));
}

TEST_F(SafeOutputs, AnInputDoesNotOwnTheSideFilesOfItsNamesakes) {
    write_envi("phase.img", "phase.hdr");
    for (const char* name : {"phase.tif", "phase.tfw", "phase.wld"}) {
        folder_.write(name, "old");
    }
    ASSERT_EQ(shell("phasor-cli unwrap phase.npy --out phase.tif --out phase.img"), 0) << output_;
    EXPECT_FALSE(exists("phase.hdr"));
    folder_.write("phase.tfw", "old");
    ASSERT_EQ(shell("phasor-cli unwrap phase.img --out phase.tif"), 0) << output_;
    EXPECT_FALSE(exists("phase.tfw"));
}

TEST_F(SafeOutputs, AnInputCountsAsChangedWhenAnyOfItsFilesIs) {
    write_vrt("data.vrt", "data.tif");
    const auto identity = [&] {
        return InputIdentity(settings_of({.engine = "unwrap", .input = folder_ / "data.vrt"}), {});
    };
    const auto changes = [&](const std::function<void()>& edit) {
        EXPECT_EQ(shell("touch -d 2020-01-01 . *"), 0); // so that the list of sources is kept
        const InputIdentity first = identity();
        edit();
        return identity() != first;
    };
    EXPECT_FALSE(changes([] {}));
    EXPECT_FALSE(changes([&] { folder_.write("other.tif", "new"); }));
    EXPECT_TRUE(changes([&] { folder_.write("data.tif.aux.xml", "<PAMDataset/>"); }));
    EXPECT_TRUE(changes([&] { folder_.write("data.tif", "new"); }));
    EXPECT_TRUE(changes([&] { write_vrt("data.vrt", "other.tif"); }));
    EXPECT_TRUE(changes([&] { folder_.write("other.tif", "newer"); }));
}

} // namespace
} // namespace phasor::test
