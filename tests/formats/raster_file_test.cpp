// What GDAL reads and writes.

#include "core/base/random.hpp"
#include "core/formats/arrays/array_file.hpp"
#include "core/formats/layers/layer_file.hpp"
#include "core/image/device_raster.hpp"
#include "tests/support/array_builder.hpp"
#include "tests/support/checks.hpp"
#include "tests/support/files.hpp"

#include <fmt/format.h>

namespace phasor::test {
namespace {

using testing::Contains;
using testing::HasSubstr;
using Numbers = std::vector<double>;

constexpr double gap = NAN;
const Numbers six{1, 0, 3, 4, 5, -6};
const Numbers i_and_q{1, -2, 0, 4, -5, 6, 7, 0, -9, -10, 11, -12};

auto are(const Numbers& values) {
    return testing::Pointwise(testing::NanSensitiveFloatNear(1e-5), std::vector<float>(values.begin(), values.end()));
}

std::string vrt_of(const std::string& source, const std::string& more = "") {
    return fmt::format(R"(<VRTDataset rasterXSize="3" rasterYSize="2">{}<VRTRasterBand dataType="Float32" band="1">)"
                       R"(<SimpleSource><SourceFilename relativeToVRT="1">{}</SourceFilename></SimpleSource>)"
                       "</VRTRasterBand></VRTDataset>",
                       more, source);
}

class RasterFiles : public testing::Test {
protected:
    HostArray read(const std::string& name, const ArraySelection& selection = {}, ArrayNeeds needs = {}) {
        Progress progress;
        return read_array(folder_ / name, selection, needs, progress);
    }
    std::vector<float> values(const std::string& name, const ArraySelection& selection = {}, ArrayNeeds needs = {}) {
        return read(name, selection, needs).numbers.to_host();
    }
    void write_side_file(const std::string& name, const std::string& of_band, const std::string& of_all = "") {
        folder_.write(
            name + ".aux.xml",
            fmt::format(R"(<PAMDataset>{}<PAMRasterBand band="1">{}</PAMRasterBand></PAMDataset>)", of_all, of_band));
    }

    const TiffImage plain_{.rows = 2, .columns = 3, .data = stored_as<float>(six)};
    ScratchFolder folder_;
};

TEST_F(RasterFiles, ASideFileGivesNoDataScaleUnitAndPlace) {
    folder_.write("a.tif", tiff({plain_}));
    write_side_file("a.tif", "<NoDataValue>0</NoDataValue><Scale>2</Scale><Offset>1</Offset><UnitType>dB</UnitType>",
                    "<SRS>EPSG:32633</SRS><GeoTransform>500000,30,0,4000000,0,-30</GeoTransform>");
    const std::string side_file = contents_of(folder_ / "a.tif.aux.xml");
    const HostArray array = read("a.tif");
    EXPECT_THAT(array.numbers.to_host(), are({3, gap, 7, 9, 11, -11}));
    EXPECT_THAT(array.frame.map.value_or(Georeference{}).system, HasSubstr("32633"));
    EXPECT_EQ(array.frame.x.first, 500015);
    EXPECT_THAT(array.notes, Contains(HasSubstr("'dB'")));
    EXPECT_EQ(contents_of(folder_ / "a.tif.aux.xml"), side_file);
    folder_.write("a.tif.aux.xml", side_file.substr(0, 100));
    EXPECT_FAILS_SAYING(read("a.tif"), "a.tif.aux.xml is damaged");
}

TEST_F(RasterFiles, AMaskOrAnAlphaBandMarksMissingPixels) {
    const TiffImage mask{2, 3, 1, TiffImage::unsigned_whole, "\xA0\x60", 1, {{254, 4}, {262, 4}}};
    folder_.write("masked.tif", tiff({plain_, mask}));
    EXPECT_THAT(values("masked.tif"), are({1, gap, 3, gap, 5, -6}));
    const std::string with_alpha = stored_as<float>({1, 255, 2, 0, 3, 255, 4, 255, 5, 255, 6, 0});
    folder_.write("alpha.tif", tiff({{2, 3, 32, TiffImage::floating, with_alpha, 2, {{338, 2}}}}));
    EXPECT_THAT(values("alpha.tif"), are({1, gap, 3, 4, 5, gap}));
}

TEST_F(RasterFiles, SignedBytesAndScaledComplexNumbersKeepTheirMeaning) {
    folder_.write("bytes.tif",
                  tiff({{2, 3, 8, TiffImage::signed_whole, stored_as<std::int8_t>({-20, 25, -128, 0, 1, -1})}}));
    write_side_file("bytes.tif", "<NoDataValue>-128</NoDataValue>");
    EXPECT_THAT(values("bytes.tif"), are({-20, 25, gap, 0, 1, -1}));
    folder_.write("slc.tif",
                  tiff({{1, 2, 32, TiffImage::complex_whole, stored_as<std::int16_t>({10000, 0, 0, -500})}}));
    write_side_file("slc.tif", "<Scale>1e-4</Scale><NoDataValue>0</NoDataValue>");
    EXPECT_THAT(values("slc.tif"), are({1, 0, 0, -0.05}));
}

TEST_F(RasterFiles, AnEnviHeaderGivesGainOffsetAndNoData) {
    folder_.write("a.img", "head" + stored_as<std::int16_t>(six, true));
    folder_.write("a.hdr", envi_header(2, 3, 2,
                                       "byte order = 1\nheader offset = 4\ndata ignore value = 5\n"
                                       "data gain values = {0.5}\ndata offset values = {10}"));
    EXPECT_THAT(values("a.img"), are({10.5, 10, 11.5, 12, gap, 7}));
}

TEST_F(RasterFiles, WhatIsCutShortIsRefusedThroughAnyVrt) {
    folder_.write("a.img", "head" + stored_as<float>(six));
    folder_.write("a.hdr", envi_header(2, 3, 4, "header offset = 4"));
    folder_.write("raw.vrt", R"(<VRTDataset rasterXSize="3" rasterYSize="2"><VRTRasterBand dataType="Float32" band="1")"
                             R"( subClass="VRTRawRasterBand"><SourceFilename relativeToVRT="1">a.img</SourceFilename>)"
                             "<ImageOffset>4</ImageOffset></VRTRasterBand></VRTDataset>");
    folder_.write("outer.vrt", vrt_of("raw.vrt"));
    folder_.write("envi.vrt", vrt_of("a.img"));
    folder_.write("a.nc", netcdf({{"y", 2}, {"x", 3}}, {{"z", {0, 1}, six}}));
    const std::array names{"a.img", "raw.vrt", "outer.vrt", "envi.vrt", "a.nc"};
    for (const char* name : names) {
        EXPECT_THAT(values(name), are(six)) << name;
    }
    for (const char* name : {"a.img", "a.nc"}) {
        std::filesystem::resize_file(folder_ / name, std::filesystem::file_size(folder_ / name) - 1);
    }
    for (const char* name : names) {
        EXPECT_FAILS_SAYING(read(name), "truncated") << name;
    }
    std::filesystem::remove(folder_ / "a.img");
    EXPECT_FAILS_SAYING(read("envi.vrt"), "a.img");
    folder_.write("ring.vrt", vrt_of("ring.vrt"));
    EXPECT_FAILS_SAYING(read("ring.vrt"), "ring.vrt");
}

TEST_F(RasterFiles, WhatIsNotAppliedIsNamed) {
    TiffImage turned = plain_;
    turned.tags = {{274, 4}};
    TiffImage second = plain_;
    second.data = stored_as<float>({9, 8, 7, 6, 5, 4});
    folder_.write("a.tif", tiff({turned, second}));
    EXPECT_THAT(read("a.tif").notes, testing::UnorderedElementsAre(HasSubstr("orientation"), HasSubstr("2 images")));
    EXPECT_THAT(values("a.tif", {.variable = "2"}), are({9, 8, 7, 6, 5, 4}));
    folder_.write("long.img", stored_as<float>(i_and_q));
    folder_.write("long.hdr", envi_header(2, 3, 4));
    EXPECT_THAT(read("long.img").notes, Contains(HasSubstr("24 bytes more")));
}

TEST_F(RasterFiles, WhatAVrtDropsOfItsSourceIsNamedOrRefused) {
    folder_.write("a.tif", tiff({plain_}));
    write_side_file("a.tif", "<NoDataValue>0</NoDataValue><Scale>2</Scale>");
    folder_.write("a.vrt", vrt_of("a.tif"));
    EXPECT_THAT(read("a.vrt").notes, testing::UnorderedElementsAre(HasSubstr("missing data"), HasSubstr("scale")));
    folder_.write("a.tif", tiff({{2, 3, 8, TiffImage::signed_whole, stored_as<std::int8_t>(six)}}));
    const std::string failure = failure_of([&] { EXPECT_THAT(values("a.vrt"), are(six)); }); // as newer GDALs do
    EXPECT_THAT(failure, testing::AnyOf("", HasSubstr("signed bytes")));
}

TEST_F(RasterFiles, IAndQInTwoFilesOrTwoBandsAreOneImage) {
    for (const auto& [name, part] :
         {std::pair<std::string, Numbers>{"i_VV", {1, 0, -5, 7, -9, 11}}, {"q_VV", {-2, 4, 6, 0, -10, -12}}}) {
        folder_.write(name + ".img", stored_as<float>(part, true));
        folder_.write(name + ".hdr", envi_header(2, 3, 4, "byte order = 1\ndata ignore value = 0"));
    }
    folder_.write("iq.tif", tiff({{2, 3, 32, TiffImage::floating, stored_as<float>(i_and_q), 2}}));
    for (const char* name : {"i_VV.img", "q_VV.img", "i_VV.hdr", "q_VV.hdr", "iq.tif"}) {
        EXPECT_THAT(values(name, {}, {.complex = true}), are(i_and_q)) << name;
    }
    EXPECT_FALSE(read("i_VV.img", {.band = 1}).is_complex);
    std::filesystem::remove(folder_ / "q_VV.img");
    EXPECT_FAILS_SAYING(read("i_VV.img", {}, {.complex = true}), "q_VV.img is not beside it");
    const std::string amplitude_and_phase = stored_as<float>({1, -3.1, 2, 0, 3, 3.1, 4, 1, 5, 2, 6, -1});
    folder_.write("polar.tif", tiff({{2, 3, 32, TiffImage::floating, amplitude_and_phase, 2}}));
    EXPECT_FAILS_SAYING(read("polar.tif", {}, {.complex = true}), "do not look like I and Q");
}

TEST_F(RasterFiles, NetcdfKeepsItsRowsAndAppliesItsAttributes) {
    folder_.write("plain.nc", netcdf({{"azimuth", 2}, {"range", 3}}, {{"power", {0, 1}, six}}));
    EXPECT_THAT(values("plain.nc"), are(six));

    const NetcdfVariable packed{
        "phase",
        {0, 1},
        six,
        {{"scale_factor", {2}}, {"add_offset", {1}}, {"_FillValue", {0}}, {"missing_value", {3}}, {"valid_min", {-5}}},
        {{"units", "degrees"}}};
    folder_.write("map.nc", netcdf({{"lat", 2}, {"lon", 3}, {"time", 2}},
                                   {{"lat", {0}, {40, 41}, {}, {{"units", "degrees_north"}}},
                                    {"lon", {1}, {10, 12, 14}, {}, {{"units", "degrees_east"}}},
                                    packed,
                                    {"coherence", {0, 1}, six},
                                    {"stack", {2, 0, 1}, i_and_q}}));
    EXPECT_FAILS_SAYING(read("map.nc"), "variable to one of phase, coherence");
    const HostArray phase = read("map.nc", {.variable = "phase"});
    EXPECT_THAT(phase.numbers.to_host(), are({3, gap, gap, 9, 11, gap}));
    EXPECT_EQ(phase.unit, "degrees");
    EXPECT_THAT(phase.frame.map.value_or(Georeference{}).transform, testing::ElementsAre(9, 2, 0, 39.5, 0, 1));
    EXPECT_THAT(values("map.nc", {.variable = "stack", .band = 2}), are({7, 0, -9, -10, 11, -12}));
    EXPECT_THAT(values("map.nc", {.variable = "stack"}, {.most_axes = 3}), are(i_and_q));
    EXPECT_FAILS_SAYING(read("map.nc", {.variable = "stack"}), "2 bands");
}

TEST_F(RasterFiles, ControlPointsReachTheOutputAndFollowItsSampling) {
    folder_.write("a.tif", tiff({plain_}));
    folder_.write("a.vrt", vrt_of("a.tif", R"(<GCPList Projection="EPSG:4326"><GCP Pixel="0" Line="0" X="10" Y="50"/>)"
                                           R"(<GCP Pixel="3" Line="2" X="11" Y="49" Z="7"/></GCPList>)"));
    PlainFrame frame = read("a.vrt").frame;
    ASSERT_TRUE(frame.map);
    frame.map->transform[1] *= 2; // NOLINT(bugprone-unchecked-optional-access): as two looks along the rows do
    const Layer layer{.frame = frame, .raster = make_raster(Buffer<float, Cpu>::zeroed(2), {2, 1}, Reading::central)};
    write_geotiff(folder_ / "out.tif", layer);
    constexpr int tie_points = 33922;
    constexpr int geo_keys = 34735;
    auto tags = tiff_tags(contents_of(folder_ / "out.tif"));
    EXPECT_EQ(tags[tie_points], stored_as<double>({0, 0, 0, 10, 50, 0, 1.5, 2, 0, 11, 49, 7}));
    EXPECT_THAT(tags[geo_keys], HasSubstr(stored_as<std::uint16_t>({2048, 0, 1, 4326})));
    write_envi(folder_ / "out.img", layer);
    EXPECT_THAT(contents_of(folder_ / "out.img.hdr"), HasSubstr("2.5, 3, 49, 11}"));

    const Layer again{.frame = read("out.img").frame, .raster = layer.raster};
    write_envi(folder_ / "again.img", again);
    EXPECT_THAT(contents_of(folder_ / "again.img.hdr"), HasSubstr("2.5, 3, 49, 11}"));
    write_geotiff(folder_ / "again.tif", again);
    tags = tiff_tags(contents_of(folder_ / "again.tif"));
    EXPECT_THAT(tags[geo_keys], HasSubstr(stored_as<std::uint16_t>({2048, 0, 1, 4326})));
    folder_.write("out.img.hdr", envi_header(2, 1, 4, "geo points = {1, 1, 50, 10, 2, 3, 49, 11}"));
    EXPECT_THAT(read("out.img").frame.map.value_or(Georeference{}).system, HasSubstr("WGS 84"));
}

TEST_F(RasterFiles, UnsignedBandsAreIAndQOnlyIfTheyAreSymmetric) {
    const auto write = [&](auto part) {
        Random random(1);
        Numbers bytes(Shape{128, 256}.size());
        std::ranges::generate(bytes, [&] { return std::clamp(std::floor(part(unit_noise(random))), 0.0, 255.0); });
        folder_.write("a.tif", tiff({{128, 128, 8, TiffImage::unsigned_whole, stored_as<std::uint8_t>(bytes), 2}}));
        return bytes.front();
    };
    const double first = write([](Complex<float> noise) { return 128.0 + 50 * noise.re; });
    EXPECT_EQ(values("a.tif", {}, {.complex = true}).front(), first - 127.5);
    for (const double gain : {20, 40, 100, 140}) {
        write([&](Complex<float> noise) { return gain * std::sqrt(noise.norm()); });
        EXPECT_FAILS_SAYING(read("a.tif", {}, {.prefers_complex = true}), "choose one with band") << gain;
    }
}

TEST_F(RasterFiles, BareLatitudeAndLongitudeAreOnWgs84) {
    const auto system_with = [&](const char* y, const char* x) {
        folder_.write("a.nc", netcdf({{y, 2}, {x, 3}}, {{y, {0}, {40, 41}, {}, {{"units", "degrees"}}},
                                                        {x, {1}, {10, 12, 14}, {}, {{"units", "degrees"}}},
                                                        {"z", {0, 1}, six}}));
        return read("a.nc").frame.map.value_or(Georeference{}).system;
    };
    EXPECT_THAT(system_with("lat", "lon"), HasSubstr("4326"));
    EXPECT_THAT(read("a.nc").notes, Contains(HasSubstr("WGS 84")));
    EXPECT_EQ(system_with("rlat", "rlon"), "");
}

} // namespace
} // namespace phasor::test
