#include "core/formats/visibility_file.hpp"
#include "tests/support/checks.hpp"
#include "tests/support/files.hpp"
#include "tests/support/measurement_set_builder.hpp"
#include "tests/support/radio_oracle.hpp"

namespace phasor::test {
namespace {

constexpr int rr = 5;
constexpr int ll = 8;
constexpr int xx = 9;
constexpr int xy = 10;
constexpr int yy = 12;

class MeasurementSet : public testing::Test {
protected:
    radio::Visibilities read(const VisibilitySelection& selection = {}) {
        std::filesystem::remove_all(path_);
        set_.write(path_);
        return read_again(selection);
    }

    radio::Visibilities read_again(const VisibilitySelection& selection = {}) {
        Progress progress;
        return read_visibilities(path_, selection, progress);
    }

    MeasurementSetBuilder set_{.windows = {{{speed_of_light, 2 * speed_of_light}, {yy, xy, xx}}},
                               .rows = {{.values = {{1, 2}, 99, {3, 6}}, .weights = {1, 99, 3}}}};
    ScratchFolder folder_;
    std::string path_ = folder_ / "data.ms";
};

TEST_F(MeasurementSet, FindsHandsByTypeAndFallsBackToRowWeights) {
    const std::vector<PlainSample> samples = plain_samples(read());
    ASSERT_EQ(samples.size(), 2);
    EXPECT_EQ(samples[1].value, std::complex<double>(2, 4));
    EXPECT_EQ(samples[1].weight, 3);
    EXPECT_DOUBLE_EQ(samples[1].v, 40);
    set_.spectrum_factor = 5;
    EXPECT_EQ(plain_samples(read()).at(0).weight, 15);
}

TEST_F(MeasurementSet, HonoursEveryKindOfFlag) {
    set_.rows.resize(5, set_.rows.front());
    set_.rows[1].flagged = true;
    set_.rows[2].second_antenna = 0;
    set_.rows[3].flagged_cell = 3; // a parallel hand of the second channel
    set_.rows[4].flagged_cell = 1; // a cross hand, which does not matter
    EXPECT_EQ(read().usable_samples(), 5);
}

TEST_F(MeasurementSet, JoinsWindowsOfDifferentShapes) {
    set_.windows.push_back({{1e8, 2e8, 3e8, 4e8, 5e8}, {rr, ll}});
    set_.windows.push_back({{1e8}, {xx}});
    const MeasurementSetBuilder::Row circular{.window = 1, .values = {5, 7}, .weights = {1, 1}};
    set_.rows.insert(set_.rows.end(),
                     {circular, {.window = 2, .values = {1}, .weights = {1}}, set_.rows.front(), circular});
    const radio::Visibilities visibilities = read();
    const std::vector<PlainSample> samples = plain_samples(visibilities);
    ASSERT_EQ(samples.size(), 2 * 2 + 2 * 5);
    EXPECT_EQ(samples.back().value, 6.0);
    EXPECT_DOUBLE_EQ(samples.back().u, 10 * 5e8 / speed_of_light);
    EXPECT_THAT(visibilities.info.notes, testing::Contains(testing::HasSubstr("window 2 is left out")));
}

TEST_F(MeasurementSet, PrefersCorrectedData) {
    EXPECT_FAILS_SAYING(read({.column = "CORRECTED_DATA"}), "its data columns are: DATA");
    set_.corrected = true;
    EXPECT_EQ(plain_samples(read()).at(0).value, std::complex<double>(20, 40));
    EXPECT_EQ(plain_samples(read_again({.column = "data"})).at(0).value, std::complex<double>(2, 4));
    EXPECT_EQ(read_again({.column = "corrected"}).info.column, "CORRECTED_DATA");
}

TEST_F(MeasurementSet, ReadsOneField) {
    set_.fields = {"calibrator", "target", "target"};
    set_.rows.push_back({.field = 1, .values = {8, 0, 8}, .weights = {1, 1, 1}});
    EXPECT_EQ(read().info.object, "calibrator");
    const radio::Visibilities second = read_again({.field = "1"});
    EXPECT_EQ(plain_samples(second).at(0).value, 8.0);
    EXPECT_DOUBLE_EQ(second.info.phase_centre.declination, 0.2);
    EXPECT_FAILS_SAYING(read_again({.field = "target"}), "several fields are called");
}

TEST_F(MeasurementSet, DamageIsNamed) {
    set_.rows.resize(500, set_.rows.front());
    for (const char* part : {"table.f0", "table.f0i", "table.dat"}) {
        read();
        std::filesystem::resize_file(path_ + "/" + part, std::filesystem::file_size(path_ + "/" + part) / 2);
        EXPECT_FAILS_SAYING(read_again(), "truncated") << part;
    }
    std::filesystem::remove(path_ + "/table.dat");
    EXPECT_FAILS_SAYING(read_again(), "not a Measurement Set");
}

} // namespace
} // namespace phasor::test
