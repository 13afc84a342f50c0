#include "app/files/outputs.hpp"
#include "core/formats/arrays/array_file.hpp"
#include "core/formats/arrays/array_repairs.hpp"
#include "core/image/device_raster.hpp"
#include "tests/support/array_builder.hpp"
#include "tests/support/checks.hpp"
#include "tests/support/command_line.hpp"
#include "tests/support/files.hpp"

#include <matio.h>

namespace phasor::test {
namespace {

/// Two rows of three: 1+2i, 3+4i, 5+6i, then 7+8i, 9+10i, 11-12i.
const std::vector<float> by_row{1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, -12};
const std::vector<float> by_column{1, 2, 7, 8, 3, 4, 9, 10, 5, 6, 11, -12};

class ArrayFiles : public testing::Test {
protected:
    static std::vector<float> read(const std::string& path, const ArraySelection& selection = {}) {
        Progress progress;
        HostArray array = read_array(path, selection, {.complex = true}, progress);
        blank_non_finite(array);
        EXPECT_EQ(array.shape, (Shape{2, 3}));
        const auto* parts = array.numbers.data();
        return {parts, parts + 2 * array.shape.size()};
    }

    std::string mat(mat_ft version, const std::vector<std::string>& names) {
        std::vector<double> re{1, 7, 3, 9, 5, 11};
        std::vector<double> im{2, 8, 4, 10, 6, -12};
        mat_complex_split_t parts{re.data(), im.data()};
        std::array<std::size_t, 2> lengths{2, 3};
        mat_t* file = Mat_CreateVer((folder_ / "a.mat").c_str(), nullptr, version);
        for (const std::string& name : names) {
            const bool real = name == "real";
            matvar_t* variable = Mat_VarCreate(name.c_str(), MAT_C_DOUBLE, MAT_T_DOUBLE, 2, lengths.data(),
                                               real ? static_cast<void*>(re.data()) : &parts, real ? 0 : MAT_F_COMPLEX);
            Mat_VarWrite(file, variable, MAT_COMPRESSION_NONE);
            Mat_VarFree(variable);
        }
        Mat_Close(file);
        return folder_ / "a.mat";
    }

    ScratchFolder folder_;
};

TEST_F(ArrayFiles, NpyInEitherOrderAndEndianness) {
    EXPECT_EQ(read(folder_.write("a.npy", npy("<c8", "2, 3", false, stored_as<float>(by_row)))), by_row);
    EXPECT_EQ(read(folder_.write("a.NPY", npy(">c16", "1, 2, 3", true, stored_as<double>(by_column, true)))), by_row);
    EXPECT_FAILS_SAYING(read(folder_.write("a.npy", npy("<f4", "2, 6", false, stored_as<float>(by_row)))),
                        "real-valued");
    EXPECT_FAILS_SAYING(read(folder_.write("a.npy", npy("<c8", "2000000, 3000000", false, ""))), "truncated");
}

TEST_F(ArrayFiles, ACubeOfRealNumbersInEitherOrder) {
    Progress progress;
    const std::vector<float> fortran{1, 7, 3, 9, 5, 11, 2, 8, 4, 10, 6, -12};
    for (const std::string& file : {npy("<i2", "2, 3, 2", false, stored_as<std::int16_t>(by_row)),
                                    npy("<f8", "2, 3, 2", true, stored_as<double>(fortran))}) {
        const std::string path = folder_.write("a.npy", file);
        const HostArray cube = read_array(path, {}, {.most_axes = 3}, progress);
        EXPECT_EQ(cube.lengths, (std::vector{2, 3, 2}));
        EXPECT_EQ(cube.numbers.to_host(), by_row);
        EXPECT_FAILS_SAYING(read_array(path, {}, {}, progress), "3 axes");
    }
}

TEST_F(ArrayFiles, ALastAxisOfTwoIsIAndQInEitherOrder) {
    const std::vector<float> parts_apart{1, 7, 3, 9, 5, 11, 2, 8, 4, 10, 6, -12};
    EXPECT_EQ(read(folder_.write("a.npy", npy("<f4", "2, 3, 2", false, stored_as<float>(by_row)))), by_row);
    EXPECT_EQ(read(folder_.write("a.npy", npy("<i2", "2, 3, 2", true, stored_as<std::int16_t>(parts_apart)))), by_row);
}

TEST_F(ArrayFiles, HalfPrecisionIsReadAndWhatSinglePrecisionLosesIsRefused) {
    Progress progress;
    const auto array = [&](const std::string& type, const std::string& data) {
        return read_array(folder_.write("a.npy", npy(type, "2, 2", false, data)), {}, {}, progress);
    };
    EXPECT_THAT(array("<f2", stored_as<std::uint16_t>({0x3C00, 0xC248, 0x0001, 0x7C00})).numbers.to_host(),
                testing::ElementsAre(1, -3.140625, 0x1p-24, HUGE_VALF));
    EXPECT_THAT(array("<f8", stored_as<double>({1, 1e-200, -1.797e308, 3.4028235e38})).numbers.to_host(),
                testing::ElementsAre(1, 0, -HUGE_VALF, std::numeric_limits<float>::max()));
    EXPECT_FAILS_SAYING(array("<f8", stored_as<double>({1e37, 2e37, 3e37, 1e40})), "1e+40, too large");
    EXPECT_FAILS_SAYING(array("<f8", stored_as<double>({1e-46, 2e-46, 0, 1e-33})), "1e-46, too small");
    EXPECT_FAILS_SAYING(array("<f8", stored_as<double>({0, 0, 0, 1e-50})), "too small for single precision");
}

TEST_F(ArrayFiles, ValuesThatAreNotFiniteBecomeZero) {
    std::vector<float> holed = by_row;
    holed[2] = NAN;
    EXPECT_THAT(read(folder_.write("a.npy", npy("<c8", "2, 3", false, stored_as<float>(holed)))),
                testing::ElementsAre(1, 2, 0, 0, 5, 6, 7, 8, 9, 10, 11, -12));
}

TEST_F(ArrayFiles, HeaderlessWithItsLayoutStated) {
    const std::string path = folder_.write("a.dat", "head" + stored_as<std::int16_t>(by_row, true));
    EXPECT_EQ(read(path, {.raw_type = "complex-int16", .width = 3, .big_endian = true, .header_bytes = 4}), by_row);
    EXPECT_FAILS_SAYING(read(path, {.raw_type = "complex-int16", .width = 4, .header_bytes = 4}),
                        "does not divide the file");
    EXPECT_FAILS_SAYING(read(path, {.raw_type = "complex-int16"}), "needs its width");
    EXPECT_FAILS_SAYING(read(path), "give raw-type and width");
}

TEST_F(ArrayFiles, MatOfEveryVersion) {
    for (const mat_ft version : {MAT_FT_MAT4, MAT_FT_MAT5, MAT_FT_MAT73}) {
        EXPECT_EQ(read(mat(version, {"real", "data"})), by_row);
        const std::string several = mat(version, {"hh", "real", "vv"});
        EXPECT_EQ(read(several, {.variable = "vv"}), by_row);
        EXPECT_FAILS_SAYING(read(several), "one of hh, vv");
        EXPECT_FAILS_SAYING(read(several, {.variable = "real"}), "real-valued");
        const std::string cut = mat(version, {"data"});
        std::filesystem::resize_file(cut, std::filesystem::file_size(cut) - 20);
        EXPECT_FAILS_SAYING(read(cut), "truncated") << version;
    }
}

/// A structure s of two arrays of 64-bit whole numbers: p counts from 1 along its rows, and q from 11.
void write_structure(const std::string& path, mat_ft version) {
    std::array<std::size_t, 2> single{1, 1};
    std::array<std::size_t, 2> lengths{2, 3};
    std::array fields{"p", "q"};
    matvar_t* structure = Mat_VarCreateStruct("s", 2, single.data(), fields.data(), 2);
    for (auto [field, values] :
         {std::pair{"p", std::array<std::int64_t, 6>{1, 4, 2, 5, 3, 6}}, {"q", {11, 14, 12, 15, 13, 16}}}) {
        Mat_VarSetStructFieldByName(
            structure, field, 0, Mat_VarCreate(field, MAT_C_INT64, MAT_T_INT64, 2, lengths.data(), values.data(), 0));
    }
    mat_t* file = Mat_CreateVer(path.c_str(), nullptr, version);
    Mat_VarWrite(file, structure, MAT_COMPRESSION_ZLIB);
    Mat_VarFree(structure);
    Mat_Close(file);
}

TEST_F(ArrayFiles, AVariableIsChosenWithinAStructureOrAnHdf5Group) {
    Progress progress;
    const auto chosen = [&](const std::string& name, const ArraySelection& selection) {
        return read_array(folder_ / name, selection, {}, progress).numbers.to_host();
    };
    for (const mat_ft version : {MAT_FT_MAT5, MAT_FT_MAT73}) {
        write_structure(folder_ / "a.mat", version);
        EXPECT_THAT(chosen("a.mat", {.variable = "s.p"}), testing::ElementsAre(1, 2, 3, 4, 5, 6));
        EXPECT_FAILS_SAYING(chosen("a.mat", {}), "one of s.p, s.q");
    }
    // Version 7.3 is HDF5, with a structure as a group and the axes reversed.
    std::filesystem::rename(folder_ / "a.mat", folder_ / "a.h5");
    for (const char* name : {"/s/q", "s/q", "q"}) {
        EXPECT_THAT(chosen("a.h5", {.variable = name}), testing::ElementsAre(11, 14, 12, 15, 13, 16));
    }
    EXPECT_FAILS_SAYING(chosen("a.h5", {.variable = "r"}), "it has s/p, s/q");
}

TEST_F(CommandLine, Hdf5PrintsNothingOfItsOwn) {
    write_structure(folder_ / "a.nc", MAT_FT_MAT73);
    ASSERT_EQ(
        shell("phasor-cli unwrap a.nc --variable p --mask a.nc --mask-variable q --truth a.nc --truth-variable p"), 0)
        << output_;
    EXPECT_THAT(output_, testing::Not(testing::HasSubstr("HDF5")));
}

TEST_F(ArrayFiles, WhatIsWrittenReadsBack) {
    Layer layer{.frame = PlainFrame{}};
    const std::span pixels(reinterpret_cast<const Complex<float>*>(by_row.data()), 6);
    layer.fill(
        std::make_shared<DeviceRaster<Complex<float>, Cpu>>(Buffer<Complex<float>, Cpu>::copy_of(pixels), Shape{2, 3}));
    for (const char* name : {"out.npy", "out.tif", "out.img"}) {
        write_output(folder_ / name, {}, layer);
        EXPECT_EQ(read(folder_ / name), by_row) << name;
    }
    std::filesystem::resize_file(folder_ / "out.img", 40);
    EXPECT_FAILS_SAYING(read(folder_ / "out.img"), "truncated");
}

TEST_F(ArrayFiles, RealFilesOfFourFormatsAgree) {
    SKIP_WITHOUT_REAL_DATA();
    for (const std::string name : {"isce.int", "roipac.int", "complex_tiled_deflate.tif", "gamma_w300.diff"}) {
        const ArraySelection gamma{.raw_type = "complex64", .width = 300, .big_endian = true};
        Progress progress;
        const HostArray array = read_array(real_data("unwrap/formats/" + name),
                                           name.starts_with("gamma") ? gamma : ArraySelection{}, {}, progress);
        EXPECT_EQ(array.shape, (Shape{200, 300}));
        EXPECT_FLOAT_EQ(array.pairs()[array.shape.index(5, 7)].im, 0.0014149953F) << name;
    }
}

} // namespace
} // namespace phasor::test
