#include "core/base/random.hpp"
#include "tests/support/array_builder.hpp"
#include "tests/support/backends.hpp"
#include "tests/support/checks.hpp"
#include "tests/support/files.hpp"

#include <fmt/format.h>

#include <numeric>

namespace phasor::test {
namespace {

using testing::Contains;
using testing::HasSubstr;
using Numbers = std::vector<double>;
using Parameters = std::map<std::string, std::string>;

constexpr Shape shape{24, 32};

/// Of a ramp of some cycles, in the order of the pixels.
Numbers of_ramp(const std::function<Numbers(double)>& stored) {
    Numbers numbers;
    for (std::size_t index = 0; index < shape.size(); ++index) {
        const auto [row, column] = shape.pixel(index);
        std::ranges::copy(stored(0.05 + 0.37 * row + 0.21 * column), std::back_inserter(numbers));
    }
    return numbers;
}

Numbers wrapped_ramp(double period) {
    return of_ramp([&](double phase) { return Numbers{std::remainder(phase / (2 * pi), 1) * period}; });
}

class UnwrapInput : public BackendTest {
protected:
    Result unwrap(const std::string& name, const Parameters& parameters = {}) {
        return run("unwrap", folder_ / name, parameters);
    }
    std::string save(const std::string& name, const Numbers& numbers) {
        return folder_.write(name, npy("<f4", "24, 32", false, stored_as<float>(numbers)));
    }
    static Numbers layer(const Result& result, const char* name) { return pixels_of(*result.layer(name).raster); }
    static double error_of(const Result& result) {
        return relative_error(layer(result, "unwrapped"), of_ramp([](double phase) { return Numbers{phase}; }));
    }

    ScratchFolder folder_;
};
ON_BOTH_BACKENDS(UnwrapInput);

TEST_P(UnwrapInput, NoResultDependsOnTheScaleOfAComplexInput) {
    Random random(15);
    const Numbers noisy = of_ramp([&](double phase) {
        return Numbers{std::cos(phase) + 2.4 * (random.uniform() - 0.5),
                       std::sin(phase) + 2.4 * (random.uniform() - 0.5)};
    });
    const auto at_scale = [&](double scale, const char* method) {
        Numbers scaled = noisy;
        std::ranges::transform(noisy, scaled.begin(), [&](double part) { return part * scale; });
        const std::string path = folder_.write("z.npy", npy("<c8", "24, 32", false, stored_as<float>(scaled)));
        return unwrap("z.npy", {{"method", method}, {"goldstein", "0.5"}, {"mask", path}});
    };
    for (const char* method : {"flow", "quality", "flood"}) {
        const Result plain = at_scale(1, method);
        ASSERT_GT(measured(plain, "residues"), 0);
        for (const double exponent : {-30.0, 30.0, 60 * random.uniform() - 30, 60 * random.uniform() - 30}) {
            const Result scaled = at_scale(std::pow(10, exponent), method);
            EXPECT_LT(relative_error(layer(scaled, "unwrapped"), layer(plain, "unwrapped")), 1e-6) << exponent;
            EXPECT_EQ(measured(scaled, "residues"), measured(plain, "residues")) << exponent;
            EXPECT_EQ(notes_of(scaled), notes_of(plain)) << exponent;
        }
    }
}

TEST_P(UnwrapInput, APhaseThatFillsTooSmallAUnitGetsANoteAndItsRemedy) {
    save("cycles.npy", wrapped_ramp(1));
    EXPECT_THAT(notes_of(unwrap("cycles.npy")), Contains(HasSubstr("spans just one unit")));
    EXPECT_EQ(remedies_of(unwrap("cycles.npy")), (Remedy{{"phase-unit", "cycles"}}));
    const Result mended = unwrap("cycles.npy", {{"phase-unit", "cycles"}});
    EXPECT_LT(error_of(mended), 1e-6);
    EXPECT_THAT(notes_of(mended), testing::IsEmpty());
    save("radians.npy", wrapped_ramp(2 * pi));
    EXPECT_THAT(notes_of(unwrap("radians.npy")), testing::IsEmpty());
    EXPECT_EQ(remedies_of(unwrap("radians.npy", {{"phase-unit", "degrees"}})), (Remedy{{"phase-unit", "radians"}}));
}

TEST_P(UnwrapInput, ThePhaseIsReadInTheUnitAndTypeOfItsFile) {
    folder_.write("a.nc",
                  netcdf({{"y", 24}, {"x", 32}}, {{"z", {0, 1}, wrapped_ramp(360), {}, {{"units", "degrees"}}}}));
    EXPECT_LT(error_of(unwrap("a.nc")), 1e-6);
    folder_.write("a.pha", stored_as<std::int8_t>(wrapped_ramp(255.9)));
    EXPECT_LT(error_of(unwrap("a.pha", {{"raw-type", "int8"}, {"width", "32"}})), 3e-3);
    const Numbers pairs = of_ramp([](double phase) {
        return Numbers{std::round(127.5 + 100 * std::cos(phase)), std::round(127.5 + 100 * std::sin(phase))};
    });
    folder_.write("a.iq", stored_as<std::uint8_t>(pairs));
    EXPECT_LT(error_of(unwrap("a.iq", {{"raw-type", "complex-uint8"}, {"width", "32"}})), 1e-3);
    folder_.write("iq.npy", npy("|u1", "24, 32, 2", false, stored_as<std::uint8_t>(pairs)));
    EXPECT_LT(error_of(unwrap("iq.npy")), 1e-3);
}

TEST_P(UnwrapInput, CoherenceIsReadFromBytesAndFromSnaphusLayouts) {
    folder_.write("a.diff", stored_as<float>(
                                of_ramp([](double phase) { return Numbers{std::cos(phase), std::sin(phase)}; }), true));
    const Numbers bytes = of_ramp([](double phase) { return Numbers{std::floor(100 + 10 * phase)}; });
    Numbers exact = bytes;
    std::ranges::transform(bytes, exact.begin(), [](double byte) { return byte / 255; });
    Numbers by_line;
    Numbers by_sample;
    for (std::size_t index = 0; index < exact.size(); ++index) {
        by_line.insert(by_line.end(), index % shape.columns == 0 ? shape.columns : 0, 500);
        by_line.push_back(exact[index]);
        by_sample.insert(by_sample.end(), {500, exact[index]});
    }
    const auto error_with = [&](const std::string& name, const std::string& contents, const char* type = "auto") {
        const Result result = unwrap("a.diff", {{"raw-type", "complex64"},
                                                {"width", "32"},
                                                {"byte-order", "big"},
                                                {"coherence", folder_.write(name, contents)},
                                                {"coherence-raw-type", type}});
        return relative_error(layer(result, "coherence"), exact);
    };
    EXPECT_LT(error_with("a.cc", stored_as<std::uint8_t>(bytes)), 1e-6);
    EXPECT_LT(error_with("c.tif", tiff({{24, 32, 8, TiffImage::unsigned_whole, stored_as<std::uint8_t>(bytes)}})),
              1e-6);
    EXPECT_LT(error_with("a.cc", stored_as<float>(by_line, true)), 1e-6);
    EXPECT_LT(error_with("a.cc", stored_as<float>(by_sample, true), "alt-sample"), 1e-6);
    EXPECT_FAILS_SAYING(error_with("a.cc", stored_as<float>(by_sample, true)), "coherence-raw-type");
    EXPECT_FAILS_SAYING(error_with("a.cc", "short"), "its 5 bytes");
    folder_.write("own.hdr", envi_header(24, 32, 4, "byte order = 0"));
    EXPECT_LT(error_with("own.cor", stored_as<float>(exact)), 1e-6);
}

TEST_P(UnwrapInput, HeaderlessDoublesAreToldFromPairsOfFloats) {
    save("a.npy", wrapped_ramp(2 * pi));
    const Numbers truth = of_ramp([](double phase) { return Numbers{phase}; });
    const std::vector<float> rounded(truth.begin(), truth.end());
    Numbers by_line;
    for (std::size_t index = 0; index < truth.size(); ++index) {
        by_line.insert(by_line.end(), index % shape.columns == 0 ? shape.columns : 0, 500);
        by_line.push_back(truth[index]);
    }
    for (const std::string& bytes : {stored_as<double>(truth), stored_as<double>(rounded), stored_as<float>(by_line)}) {
        const Result result = unwrap("a.npy", {{"truth", folder_.write("truth.bin", bytes)}});
        EXPECT_EQ(measured(result, "right_cycle_share"), 1);
    }
    for (const double value : {0.3, 0.5, 0.8, 0.9, 1.0}) {
        const Numbers flat(shape.size(), value);
        const std::string path = folder_.write("flat.bin", stored_as<double>(flat));
        EXPECT_LT(relative_error(layer(unwrap("a.npy", {{"coherence", path}, {"mask", path}}), "coherence"), flat),
                  1e-6);
    }
}

TEST_P(UnwrapInput, APatchOfZerosIsMissingDataButAFlatPhaseIsNot) {
    Numbers phase = wrapped_ramp(2 * pi);
    Numbers expected = of_ramp([](double value) { return Numbers{value}; });
    for (std::size_t index = 0; index < shape.size(); ++index) {
        if (const auto [row, column] = shape.pixel(index);
            column >= 28 || (row >= 8 && row < 16 && column >= 5 && column < 20)) {
            phase[index] = 0;
            expected[index] = NAN;
        }
    }
    save("a.npy", phase);
    EXPECT_THAT(layer(unwrap("a.npy"), "unwrapped"),
                testing::Pointwise(testing::NanSensitiveDoubleNear(1e-4), expected));

    for (std::size_t index = 0; index < shape.size(); ++index) {
        const int step = shape.pixel(index).column / 5;
        phase[index] = (step + 253) % 256;
    }
    folder_.write("a.npy", npy("|u1", "24, 32", false, stored_as<std::uint8_t>(phase)));
    EXPECT_EQ(measured(unwrap("a.npy"), "valid_pixels"), 24 * 32);
}

TEST_P(UnwrapInput, APhaseInHalfCyclesIsNoted) {
    save("a.npy", wrapped_ramp(2));
    EXPECT_THAT(notes_of(unwrap("a.npy")), Contains(HasSubstr("half cycles")));
}

TEST_P(UnwrapInput, AMaskIsMatchedByItsPlaceOnTheMap) {
    const auto on_map = [&](const std::string& name, const Numbers& numbers, const char* transform) {
        folder_.write(name + ".aux.xml",
                      fmt::format("<PAMDataset><GeoTransform>{}</GeoTransform></PAMDataset>", transform));
        return folder_.write(name, tiff({{.rows = 24, .columns = 32, .data = stored_as<float>(numbers)}}));
    };
    on_map("phase.tif", wrapped_ramp(2 * pi), "100,1,0,224,0,-1");
    Numbers mask(shape.size(), 1);
    mask.front() = 0;
    const Result south_up = unwrap("phase.tif", {{"mask", on_map("mask.tif", mask, "100,1,0,200,0,1")}});
    EXPECT_TRUE(std::isnan(layer(south_up, "unwrapped")[shape.index(23, 0)]));
    EXPECT_THAT(notes_of(south_up), testing::IsEmpty());
    EXPECT_THAT(notes_of(unwrap("phase.tif", {{"mask", on_map("mask.tif", mask, "105,1,0,224,0,-1")}})),
                Contains(HasSubstr("elsewhere on the map")));

    struct Case {
        const char* transform;
        Shape stored;
        Pixel hole;
    };
    for (const auto& [transform, stored, hole] : {Case{"132,-1,0,224,0,-1", shape, {0, 30}},
                                                  {"132,-1,0,200,0,1", shape, {23, 30}},
                                                  {"105,1,0,200,0,1", shape, {23, 1}},
                                                  {"100,0,1,224,-1,0", {32, 24}, {1, 0}},
                                                  {"100,0,1,200,1,0", {32, 24}, {22, 0}}}) {
        mask = Numbers(shape.size(), 1);
        mask[1] = 0;
        on_map("mask.tif", mask, transform);
        const std::string path = folder_.write(
            "mask.tif", tiff({{.rows = stored.rows, .columns = stored.columns, .data = stored_as<float>(mask)}}));
        EXPECT_TRUE(
            std::isnan(layer(unwrap("phase.tif", {{"mask", path}}), "unwrapped")[shape.index(hole.row, hole.column)]))
            << transform;
    }
}

TEST_P(UnwrapInput, ASouthUpGridWithLongitudesFromZeroMeetsANorthUpMask) {
    Numbers latitudes(shape.rows);
    Numbers longitudes(shape.columns);
    std::iota(latitudes.begin(), latitudes.end(), 10.5);
    std::iota(longitudes.begin(), longitudes.end(), 240.5);
    folder_.write("phase.nc",
                  netcdf({{"lat", 24}, {"lon", 32}}, {{"lat", {0}, latitudes, {}, {{"units", "degrees_north"}}},
                                                      {"lon", {1}, longitudes, {}, {{"units", "degrees_east"}}},
                                                      {"z", {0, 1}, wrapped_ramp(2 * pi)}}));
    Numbers mask(shape.size(), 1);
    mask.front() = 0;
    folder_.write("mask.tif.aux.xml", "<PAMDataset><GeoTransform>-120,1,0,34,0,-1</GeoTransform></PAMDataset>");
    const Result result = unwrap(
        "phase.nc",
        {{"mask", folder_.write("mask.tif", tiff({{.rows = 24, .columns = 32, .data = stored_as<float>(mask)}}))}});
    EXPECT_TRUE(std::isnan(layer(result, "unwrapped")[shape.index(23, 0)]));
    EXPECT_THAT(notes_of(result), testing::ElementsAre(HasSubstr("WGS 84")));
}

} // namespace
} // namespace phasor::test
