#include "core/formats/visibility_file.hpp"
#include "tests/support/checks.hpp"
#include "tests/support/files.hpp"
#include "tests/support/radio_oracle.hpp"
#include "tests/support/uvfits_builder.hpp"

namespace phasor::test {
namespace {

/// In seconds: 2^-20 s is 285.9 m, which at the builder's frequency is as many wavelengths.
constexpr float delay = 0x1p-20F;
constexpr double wavelengths = delay * speed_of_light;

class Uvfits : public testing::Test {
protected:
    radio::Visibilities read(const std::optional<std::string>& field = {}) { return read_bytes(file_.bytes(), field); }

    radio::Visibilities read_bytes(const std::string& bytes, const std::optional<std::string>& field = {}) {
        Progress progress;
        return read_visibilities(folder_.write("data [1].uvfits", bytes), {.field = field}, progress);
    }

    UvfitsBuilder file_{.groups = {{delay, 2 * delay, -delay, 258, 1, 2, 1, 3, 6, 3}}};
    ScratchFolder folder_;
};

TEST_F(Uvfits, StokesIIsTheMeanOfTheHandsWithTheirJointWeight) {
    const radio::Visibilities visibilities = read();
    const PlainSample sample = plain_samples(visibilities).at(0);
    EXPECT_EQ(sample.value, std::complex<double>(2, 4));
    EXPECT_EQ(sample.weight, 3);
    EXPECT_DOUBLE_EQ(sample.u, wavelengths);
    EXPECT_DOUBLE_EQ(sample.v, 2 * wavelengths);
    EXPECT_DOUBLE_EQ(sample.w, -wavelengths);
    EXPECT_DOUBLE_EQ(visibilities.info.phase_centre.declination, -40 * degree);
}

TEST_F(Uvfits, LeavesOutWhatIsUnusable) {
    file_.groups.insert(file_.groups.end(), {{delay, 0, 0, 258, 1, 1, -0.0F, 1, 1, 1},
                                             {delay, 0, 0, 258, 1, 1, 1, 1, 1, -5},
                                             {delay, 0, 0, 258, NAN, 1, 1, 1, 1, 1},
                                             {delay, 0, 0, 258, 1, 1, 1, 1, 1, INFINITY},
                                             {NAN, 0, 0, 258, 1, 1, 1, 1, 1, 1},
                                             {delay, 0, 1e20F, 258, 1, 1, 1, 1, 1, 1},
                                             {delay, 0, 0, 3 * 256 + 3.01F, 1, 1, 1, 1, 1, 1},
                                             {delay, 0, 0, 65536 + 300 * 2048 + 300, 1, 1, 1, 1, 1, 1},
                                             {delay, 0, 0, 65536 + 300 * 2048 + 301, 1, 1, 1, 1, 1, 1}});
    EXPECT_EQ(read().usable_samples(), 2);
    EXPECT_EQ(read().impossible_rows(), 2);
}

TEST_F(Uvfits, SumsAndScalesParameters) {
    file_.parameters = {"UU---SIN", "VV--", "WW---SIN", "UU---SIN", "ANTENNA1", "ANTENNA2"};
    file_.keywords = {{"PSCAL2", "3.0"}, {"PZERO3", "1E-6"}, {"BSCALE", "2.0"}};
    file_.groups = {{delay, delay, 0, delay / 4, 1, 2, 1, 0, 1, 1, 0, 1}, {delay, 0, 0, 0, 7, 7, 1, 0, 1, 1, 0, 1}};
    const std::vector<PlainSample> samples = plain_samples(read());
    ASSERT_EQ(samples.size(), 1);
    EXPECT_DOUBLE_EQ(samples[0].u, 1.25 * wavelengths);
    EXPECT_DOUBLE_EQ(samples[0].v, 3 * wavelengths);
    EXPECT_DOUBLE_EQ(samples[0].w, 1e-6 * speed_of_light);
    EXPECT_EQ(samples[0].value, 2.0);
}

TEST_F(Uvfits, FindsHandsByTypeAndAxesByName) {
    // Frequency runs faster than Stokes, which runs backward: LR, RL, LL, RR. There are no weights.
    file_.axes = {{"", 2, 1}, {"FREQ", 2, 1e8, 1e8}, {"STOKES", 4, -4, 1}, {"", 1, 0}};
    file_.groups = {{delay, 0, 0, 258, 9, 9, 9, 9, 9, 9, 9, 9, 1, 0, 10, 0, 3, 0, 30, 0}};
    const std::vector<PlainSample> samples = plain_samples(read());
    EXPECT_EQ(samples.at(0).value, 2.0);
    EXPECT_EQ(samples.at(1).value, 20.0);
    EXPECT_DOUBLE_EQ(samples.at(1).u, delay * 2e8);
}

TEST_F(Uvfits, TakesStoredStokesIAsItIs) {
    file_.axes[1] = {"STOKES", 2, 1};
    const PlainSample sample = plain_samples(read()).at(0);
    EXPECT_EQ(sample.value, std::complex<double>(1, 2));
    EXPECT_EQ(sample.weight, 1);
}

TEST_F(Uvfits, IfsTakeTheirFrequenciesFromTheFqTable) {
    file_.axes = {{"COMPLEX", 3, 1}, {"STOKES", 1, 1}, {"FREQ", 2, 1e8, 1e6}, {"IF", 2, 1}};
    file_.groups = {{delay, 0, 0, 258, 1, 0, 1, 2, 0, 1, 3, 0, 1, 4, 0, 1}};
    EXPECT_FAILS_SAYING(read(), "no FQ table");
    file_.tables["AIPS FQ"] = {{"FRQSEL", {{1}}}, {"IF FREQ", {{0, 5e7}}}, {"CH WIDTH", {{1e6, -2e6}}}};
    const std::vector<PlainSample> samples = plain_samples(read());
    EXPECT_DOUBLE_EQ(samples.at(1).u, delay * 1.01e8);
    EXPECT_DOUBLE_EQ(samples.at(3).u, delay * 1.48e8);
}

TEST_F(Uvfits, ChoosesAmongSources) {
    file_.parameters[3] = "SOURCE";
    file_.groups = {
        {delay, 0, 0, 1, 1, 0, 0, 1, 0, 0}, {delay, 0, 0, 2, 2, 0, 1, 2, 0, 1}, {delay, 0, 0, 3, 3, 0, 1, 3, 0, 1}};
    EXPECT_FAILS_SAYING(read(), "no SU table");
    file_.tables["AIPS SU"] = {
        {"ID. NO.", {{1}, {2}, {3}}}, {"RAEPO", {{10}, {20}, {30}}}, {"DECEPO", {{1}, {2}, {3}}}};
    file_.source_names = {"flagged", "3C 286", "Target"};
    EXPECT_EQ(read().info.object, "3C 286");
    EXPECT_EQ(plain_samples(read("target")).at(0).value, 3.0);
    EXPECT_DOUBLE_EQ(read("3").info.phase_centre.right_ascension, 30 * degree);
    EXPECT_FAILS_SAYING(read("1"), "field 1 has no usable sample");
    EXPECT_FAILS_SAYING(read("M87"), "1 (flagged), 2 (3C 286), 3 (Target)");
}

TEST_F(Uvfits, BrokenFilesNameTheirFault) {
    const std::string whole = file_.bytes();
    EXPECT_FAILS_SAYING(read_bytes(""), "empty");
    EXPECT_FAILS_SAYING(read_bytes("u,v,w\n1,2,3\n"), "neither a UVFITS file");
    for (const std::size_t length : {std::size_t{100}, std::size_t{2880}, whole.size() - 2880 + 8}) {
        EXPECT_FAILS_SAYING(read_bytes(whole.substr(0, length)), "truncated") << length;
    }
    file_.axes[2].length = 2'000'000'000;
    EXPECT_FAILS_SAYING(read(), "truncated");
    file_.axes[2] = {"FREQ", 1, 0};
    EXPECT_FAILS_SAYING(read(), "frequency 0 Hz");
    file_.parameters[0] = "XX";
    EXPECT_FAILS_SAYING(read(), "UU, VV and WW are missing");
}

} // namespace
} // namespace phasor::test
