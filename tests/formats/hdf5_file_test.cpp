// The files are written by HDF5's own library, which comes with GDAL.

#include "core/formats/arrays/array_file.hpp"
#include "core/formats/arrays/input_files.hpp"
#include "core/formats/files.hpp"
#include "core/formats/gdal/gdal_library.hpp"
#include "tests/support/array_builder.hpp"
#include "tests/support/checks.hpp"
#include "tests/support/files.hpp"

namespace phasor::test {
namespace {

using Id = std::int64_t;
constexpr Id defaults = 0;

template <class Result = int, class... Arguments>
Result call(const char* function, Arguments... arguments) {
    return reinterpret_cast<Result (*)(Arguments...)>(gdal::function_named(function))(arguments...);
}

Id constant(const char* name) {
    call("H5open");
    return *static_cast<const Id*>(gdal::function_named(name));
}

class Hdf5Files : public testing::Test {
protected:
    /// With the dataset p, of 2 x 3 floats. `place` says where its values are.
    void write(const std::string& name, const std::function<void(Id layout, Id space)>& place) {
        constexpr unsigned truncate = 2;
        const std::array<std::uint64_t, 2> lengths{2, 3};
        const Id layout = call<Id>("H5Pcreate", constant("H5P_CLS_DATASET_CREATE_ID_g"));
        const Id space = call<Id>("H5Screate_simple", 2, lengths.data(), lengths.data());
        place(layout, space);
        const Id file = call<Id>("H5Fcreate", std::string(folder_ / name).c_str(), truncate, defaults, defaults);
        const Id dataset =
            call<Id>("H5Dcreate2", file, "p", constant("H5T_IEEE_F32LE_g"), space, defaults, layout, defaults);
        for (const Id id : {dataset, file, space, layout}) {
            ASSERT_GE(call("H5Idec_ref", id), 0);
        }
    }

    void SetUp() override {
        write("external.h5",
              [&](Id layout, Id) { call("H5Pset_external", layout, raw_.c_str(), off_t{0}, std::uint64_t{1000}); });
        write("virtual.h5",
              [](Id layout, Id space) { call("H5Pset_virtual", layout, space, "external.h5", "p", space); });
    }

    std::vector<float> values(const std::string& name) {
        Progress progress;
        return read_array(folder_ / name, {}, {}, progress).numbers.to_host();
    }

    ScratchFolder folder_;
    const std::string raw_ = folder_.write("raw.img", stored_as<float>({1, 2, 3, 4, 5, 6}));
};

TEST_F(Hdf5Files, AnInputConsistsOfTheFilesThatHoldItsValues) {
    for (const char* name : {"external.h5", "virtual.h5"}) {
        EXPECT_THAT(values(name), testing::ElementsAre(1, 2, 3, 4, 5, 6));
        const PathSet files(all_files_of(folder_ / name));
        EXPECT_TRUE(files.holding(raw_)) << name;
        EXPECT_TRUE(files.holding(folder_ / "external.h5")) << name;
    }
}

TEST_F(Hdf5Files, ValuesThatAreNotThereAreNotReadAsZeros) {
    folder_.write("raw.img", stored_as<float>({1, 2, 3, 4, 5}));
    EXPECT_FAILS_SAYING(values("external.h5"), "raw.img, which is truncated");
    EXPECT_FAILS_SAYING(values("virtual.h5"), "raw.img, which is truncated");
    std::filesystem::remove(raw_);
    EXPECT_FAILS_SAYING(values("external.h5"), "raw.img, which is missing");
    std::filesystem::remove(folder_ / "external.h5");
    EXPECT_FAILS_SAYING(values("virtual.h5"), "p in external.h5, is missing");
}

TEST_F(Hdf5Files, AGridMappingGivesTheReferenceSystem) {
    constexpr unsigned read_write = 1;
    const Id file = call<Id>("H5Fopen", std::string(folder_ / "external.h5").c_str(), read_write, defaults);
    const std::array<double, 3> places{20, 40, 60};
    const Id image = call<Id>("H5Dopen2", file, "p", defaults);
    for (const auto& [name, axis] : {std::pair{"y", 0U}, {"x", 1U}}) {
        const std::uint64_t length = 2 + axis;
        call("H5LTmake_dataset_double", file, name, 1, &length, places.data());
        const Id scale = call<Id>("H5Dopen2", file, name, defaults);
        call("H5DSset_scale", scale, name);
        call("H5DSattach_scale", image, scale, axis);
        call("H5Idec_ref", scale);
    }
    const std::uint64_t one = 1;
    call("H5LTmake_dataset_double", file, "projection", 1, &one, places.data());
    call("H5LTset_attribute_string", file, "projection", "spatial_ref", R"(LOCAL_CS["Quarry",UNIT["metre",1]])");
    call("H5LTset_attribute_string", file, "p", "grid_mapping", "projection");
    call("H5Idec_ref", image);
    call("H5Idec_ref", file);
    Progress progress;
    const Georeference map = read_array(folder_ / "external.h5", {}, {}, progress).frame.map.value_or(Georeference{});
    EXPECT_THAT(map.system, testing::HasSubstr("Quarry"));
    EXPECT_THAT(map.transform, testing::ElementsAre(10, 20, 0, 10, 0, 20));
}

TEST_F(Hdf5Files, MintPysAttributesPlaceTheImage) {
    const auto read_with = [&](const std::map<std::string, std::string>& attributes) {
        constexpr unsigned read_write = 1;
        const Id file = call<Id>("H5Fopen", std::string(folder_ / "external.h5").c_str(), read_write, defaults);
        for (const auto& [name, value] : attributes) {
            call("H5LTset_attribute_string", file, "/", name.c_str(), value.c_str());
        }
        call("H5Idec_ref", file);
        Progress progress;
        return read_array(folder_ / "external.h5", {}, {}, progress);
    };
    EXPECT_THAT(read_with({{"X_FIRST", "10"}}).notes, testing::ElementsAre(testing::HasSubstr("not applied")));
    const Georeference map =
        read_with({{"X_STEP", "0.5"}, {"Y_FIRST", "50"}, {"Y_STEP", "-0.25"}, {"X_UNIT", "degrees"}})
            .frame.map.value_or(Georeference{});
    EXPECT_THAT(map.transform, testing::ElementsAre(10, 0.5, 0, 50, 0, -0.25));
    EXPECT_THAT(map.system, testing::HasSubstr("4326"));
    EXPECT_THAT(read_with({{"UTM_ZONE", "11S"}}).frame.map.value_or(map).system, testing::HasSubstr("32711"));
    EXPECT_THAT(read_with({{"EPSG", "3031"}}).frame.map.value_or(map).system, testing::HasSubstr("3031"));
}

TEST_F(Hdf5Files, RecordsOfTwoNumbersAreComplexValues) {
    const auto write_records = [&](const char* part, std::array<const char*, 2> names, const std::string& bytes) {
        constexpr unsigned truncate = 2;
        constexpr int compound = 6;
        const std::array<std::uint64_t, 2> lengths{2, 2};
        const std::size_t size = bytes.size() / 8;
        const Id record = call<Id>("H5Tcreate", compound, 2 * size);
        call("H5Tinsert", record, names[0], std::size_t{0}, constant(part));
        call("H5Tinsert", record, names[1], size, constant(part));
        const Id file = call<Id>("H5Fcreate", std::string(folder_ / "a.h5").c_str(), truncate, defaults, defaults);
        call("H5LTmake_dataset", file, "p", 2, lengths.data(), record, bytes.data());
        call("H5Idec_ref", file);
        call("H5Idec_ref", record);
    };
    const std::vector<float> parts{1, -2, 3, 4, -5, 6, 7, -8};
    write_records("H5T_IEEE_F32LE_g", {"r", "i"}, stored_as<float>(parts));
    EXPECT_EQ(values("a.h5"), parts);
    write_records("H5T_IEEE_F64BE_g", {"real", "imag"}, stored_as<double>(parts, true));
    EXPECT_EQ(values("a.h5"), parts);
    write_records("H5T_STD_I8LE_g", {"r", "i"}, stored_as<std::int8_t>(parts));
    EXPECT_EQ(values("a.h5"), parts);
    write_records("H5T_STD_I16LE_g", {"q", "i"}, stored_as<std::int16_t>(parts));
    EXPECT_THAT(values("a.h5"), testing::ElementsAre(-2, 1, 4, 3, 6, -5, -8, 7));
}

} // namespace
} // namespace phasor::test
