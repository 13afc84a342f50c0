#include "core/radio/io/celestial_frames.hpp"
#include "core/radio/io/visibility_file.hpp"
#include "tests/support/checks.hpp"
#include "tests/support/files.hpp"
#include "tests/support/radio_oracle.hpp"
#include "tests/support/uvfits_builder.hpp"

namespace phasor::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;

/// In seconds: 2^-20 s is 285.9 m, which at the builder's frequency is as many wavelengths.
constexpr float delay = 0x1p-20F;
constexpr double wavelengths = delay * speed_of_light;

std::vector<double> real_parts(const radio::Visibilities& visibilities) {
    std::vector<double> all;
    for (const PlainSample& sample : plain_samples(visibilities)) {
        all.push_back(sample.value.real());
    }
    return all;
}

/// A row of an FG table. As it stands, it flags everything.
struct FlagRow {
    double source = 0;
    double subarray = 0;
    double setup = -1;
    std::vector<double> antennas{0, 0};
    std::vector<double> days{0, 0};
    std::vector<double> bands{1, 0};
    std::vector<double> channels{1, 0};
    std::vector<double> bits{1, 1, 1, 1};
};

std::vector<UvfitsBuilder::Column> flag_table(const std::vector<FlagRow>& rows) {
    std::vector<UvfitsBuilder::Column> columns{{"SOURCE"},     {"SUBARRAY"}, {"FREQ ID"}, {"ANTS"},
                                               {"TIME RANGE"}, {"IFS"},      {"CHANS"},   {"PFLAGS", {}, true}};
    for (const FlagRow& row : rows) {
        const std::vector<std::vector<double>> cells{{row.source}, {row.subarray}, {row.setup},  row.antennas,
                                                     row.days,     row.bands,      row.channels, row.bits};
        for (std::size_t index = 0; index < cells.size(); ++index) {
            columns[index].rows.push_back(cells[index]);
        }
    }
    return columns;
}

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

TEST_F(Uvfits, EachSetUpHasItsOwnChannelWidth) {
    file_.axes = {{"COMPLEX", 3, 1}, {"STOKES", 1, 1}, {"FREQ", 2, 1e8, 1e6}};
    file_.parameters[3] = "FREQSEL";
    file_.groups = {{delay, 0, 0, 1, 1, 0, 1, 1, 0, 1}, {delay, 0, 0, 2, 1, 0, 1, 1, 0, 1}};
    file_.tables["AIPS FQ"] = {{"FRQSEL", {{1}, {2}}}, {"IF FREQ", {{0}, {5e7}}}, {"CH WIDTH", {{1e6}, {-4e6}}}};
    const radio::Visibilities visibilities = read();
    EXPECT_DOUBLE_EQ(plain_samples(visibilities).at(1).u, delay * 1.01e8);
    EXPECT_DOUBLE_EQ(plain_samples(visibilities).at(3).u, delay * 1.46e8);
    EXPECT_THAT(visibilities.channel_widths(), ElementsAre(1e6, 1e6, 4e6, 4e6));
}

TEST_F(Uvfits, FlagsChooseGroups) {
    file_.parameters = {"UU", "VV", "WW", "BASELINE", "DATE", "SOURCE"};
    file_.keywords = {{"PZERO5", "2457870.5"}, {"DATE-OBS", "'2017-04-26'"}}; // the day before
    file_.groups.clear();
    for (float value = 0;
         const auto& [baseline, day] : {std::pair{258.0F, 0.1F}, {259.0F, 0.1F}, {515.0F, 0.2F}, {515.01F, 0.3F}}) {
        ++value;
        file_.groups.push_back({delay, 0, 0, baseline, day, 1, value, 0, 1, value, 0, 1});
    }
    const auto left_by = [&](const std::vector<FlagRow>& rows) {
        file_.tables["AIPS FG:2"] = flag_table(rows);
        return real_parts(read());
    };
    file_.tables["AIPS FG:1"] = flag_table({{}}); // older, so not in force
    EXPECT_THAT(left_by({{.antennas = {2, 0}}}), ElementsAre(2));
    EXPECT_THAT(left_by({{.antennas = {0, 2}}}), ElementsAre(2));
    EXPECT_THAT(left_by({{.antennas = {3, 1}}}), ElementsAre(1, 3, 4));
    EXPECT_THAT(left_by({{.subarray = 2}}), ElementsAre(1, 2, 3));
    EXPECT_THAT(left_by({{.source = 2}, {.setup = 2}}), ElementsAre(1, 2, 3, 4));
    EXPECT_THAT(left_by({{.days = {1.2, 1.2}}}), ElementsAre(1, 2, 4));
    EXPECT_THAT(left_by({{.days = {1.15, 9}}, {.days = {1.16, 1.17}}, {.days = {0.1, 0.2}}}), ElementsAre(1, 2));
    const std::string whole = file_.bytes();
    EXPECT_FAILS_SAYING(read_bytes(whole.substr(0, whole.size() - 2 * 2880 + 400)), "truncated");
    file_.tables["AIPS FG:2"].pop_back();
    EXPECT_FAILS_SAYING(read(), "no column PFLAGS");
}

TEST_F(Uvfits, FlagsChooseIfsChannelsAndCorrelations) {
    file_.axes = {{"COMPLEX", 2, 1}, {"STOKES", 2, -1, -1}, {"FREQ", 2, 1e8, 1e6}, {"IF", 2, 1}};
    file_.groups = {{delay, 0, 0, 258, 1, 0, 1, 0, 2, 0, 2, 0, 3, 0, 3, 0, 4, 0, 4, 0}};
    file_.tables["AIPS FQ"] = {{"FRQSEL", {{1}}}, {"IF FREQ", {{0, 5e7}}}};
    const auto left_by = [&](const FlagRow& row) {
        file_.tables["AIPS FG"] = flag_table({row});
        return real_parts(read());
    };
    EXPECT_THAT(left_by({.bands = {2, 2}}), ElementsAre(1, 2));
    EXPECT_THAT(left_by({.channels = {2, 99}}), ElementsAre(1, 3));
    EXPECT_THAT(left_by({.bits = {0, 0, 1, 1}}), ElementsAre(1, 2, 3, 4));
    EXPECT_THAT(left_by({.bands = {1, 1}, .channels = {1, 1}, .bits = {0, 1, 0, 0}}), ElementsAre(2, 3, 4));

    file_.axes[1] = {"STOKES", 1, -2}; // LL alone keeps the second bit
    file_.groups = {{delay, 0, 0, 258, 1, 0, 2, 0, 3, 0, 4, 0}};
    EXPECT_THAT(left_by({.bands = {2, 2}, .bits = {1, 0, 0, 0}}), ElementsAre(1, 2, 3, 4));
    EXPECT_THAT(left_by({.bands = {2, 2}, .bits = {0, 1, 0, 0}}), ElementsAre(1, 2));
}

TEST_F(Uvfits, OneHandStandsInForStokesI) {
    file_.groups = {{delay, 0, 0, 258, 1, 0, 0, 3, 0, 1}};
    EXPECT_THAT(real_parts(read()), ElementsAre(3));
    EXPECT_EQ(read().info.polarisation, "YY");
    file_.axes[1] = {"STOKES", 1, -1};
    file_.groups = {{delay, 0, 0, 258, 5, 0, 1}};
    EXPECT_THAT(real_parts(read()), ElementsAre(5));
    EXPECT_THAT(read().info.notes, Contains(HasSubstr("the image is of RR")));
    file_.keywords = {{"POLCONV", "'sum'"}};
    EXPECT_THAT(real_parts(read()), ElementsAre(10));
}

TEST_F(Uvfits, FollowsItsUnitsAndItsConventionForStokesI) {
    file_.keywords = {{"POLCONV", "'sum'"}};
    EXPECT_THAT(real_parts(read()), ElementsAre(4));
    file_.keywords = {{"POLCONV", "'avg'"}, {"BUNIT", "'mJy'"}, {"CUNIT4", "'kHz'"}};
    EXPECT_NEAR(real_parts(read()).at(0), 2e-3, 1e-9);
    EXPECT_DOUBLE_EQ(plain_samples(read()).at(0).u, 1000 * wavelengths);
}

TEST_F(Uvfits, CompressedDataHasItsScaleAndWeight) {
    file_.axes[0].length = 2;
    file_.parameters = {"UU", "VV", "WW", "WEIGHT", "SCALE"};
    file_.groups = {{delay, 0, 0, 3, 0.5, 2, 0, 6, 0}, {delay, 0, 0, -1, 1, 9, 0, 9, 0}};
    EXPECT_THAT(real_parts(read()), ElementsAre(2));
    EXPECT_EQ(plain_samples(read()).at(0).weight, 6);
}

TEST_F(Uvfits, TheEquinoxMayBeText) {
    for (const auto& [equinox, system] :
         {std::pair{"'J2000'", "FK5"}, {"'B1950'", "FK4"}, {"'2000.0'", "FK5"}, {"1.95D3", "FK4"}, {"2291.3", ""}}) {
        file_.keywords = {{"EQUINOX", equinox}};
        EXPECT_EQ(read().info.system, system) << equinox;
        EXPECT_DOUBLE_EQ(read().info.phase_centre.declination, -40 * degree);
    }
}

TEST_F(Uvfits, AnApparentPlaceGoesToJ2000) {
    file_.axes[3].value = 150;
    file_.axes[4].value = 30;
    file_.keywords = {{"RADESYS", "'GAPPT'"}, {"EPOCH", "2000.0"}};
    EXPECT_FAILS_SAYING(read(), "no date");
    file_.keywords["DATE-OBS"] = "'2017-04-20'";
    const radio::ObservationInfo info = read().info;
    EXPECT_EQ(info.system, "FK5");
    EXPECT_NEAR(info.phase_centre.right_ascension / degree, 149.75131, 5e-5); // by Astropy
    EXPECT_NEAR(info.phase_centre.declination / degree, 30.08282, 5e-5);
    file_.keywords["RADESYS"] = "'cirs'";
    EXPECT_FAILS_SAYING(read(), "the frame CIRS");
}

TEST_F(Uvfits, DescribesItsObservation) {
    file_.parameters[3] = "DATE";
    file_.groups[0][3] = 0.5;
    file_.keywords = {{"PZERO4", "2457870.5"}, {"RESTFREQ", "1.42E9"}};
    file_.tables["AIPS AN"] = {{"STABXYZ", {{6378000, 0, 0}, {6378000, 20, 40}}}};
    file_.table_keywords = {{"ARRAYX", "0.0"}, {"TIMSYS", "'IAT'"}, {"IATUTC", "37.0"}};
    const radio::ObservationInfo info = read().info;
    EXPECT_EQ(info.spectral_frame, "TOPOCENT");
    EXPECT_EQ(info.rest_frequency, 1.42e9);
    EXPECT_EQ(info.observatory, (std::array<double, 3>{6378000, 10, 20}));
    EXPECT_NEAR(info.start_mjd.value_or(0), 57870.5 - 37.0 / 86400, 1e-8);
    EXPECT_THAT(info.notes, testing::IsEmpty());
    file_.keywords["SPECSYS"] = "'LSRK'";
    EXPECT_EQ(read().info.spectral_frame, "LSRK");
}

TEST_F(Uvfits, WhatIsNotAppliedIsNamedOrRefused) {
    file_.tables = {{"AIPS SN", {{"TIME", {{0}}}}}, {"AIPS BP", {{"TIME", {{0}}}}}};
    EXPECT_THAT(read().info.notes, Contains(HasSubstr("(SN, BP) is not applied")));
    file_.keywords = {{"CROTA6", "30.0"}};
    EXPECT_FAILS_SAYING(read(), "rotated by 30 degrees");
    file_.keywords = {{"PSCAL1", "1E9"}};
    EXPECT_FAILS_SAYING(read(), "wrong unit");
    file_ = {.axes = {}, .parameters = {}, .tables = {{"UV_DATA", {{"UU", {{0}}}}}}};
    EXPECT_FAILS_SAYING(read(), "FITS-IDI");
}

TEST(CelestialFrames, AgreeWithAstropy) {
    using enum radio::CelestialFrame::Kind;
    struct Case {
        radio::CelestialFrame frame;
        std::array<double, 4> degrees; ///< in the frame, then in J2000
    };
    for (const auto& [frame, degrees] : {Case{{galactic}, {310, -70, 9.3259763, -46.9338026}},
                                         {{fk4, 1950}, {150, 30, 150.7197029, 29.7580664}},
                                         {{fk4, 1950}, {310, -70, 311.2187632, -69.8187371}},
                                         {{fk5, 2017.3}, {150, 30, 149.7503954, 30.0833015}},
                                         {{ecliptic}, {150, 30, 165.1832646, 39.1227167}},
                                         {{apparent, 2017.3}, {150, 30, 149.7513109, 30.0828215}},
                                         {{apparent, 1991.8}, {310, -70, 310.1892501, -69.9668604}}}) {
        const Direction miss = direction_of(frame.to_j2000({degrees[0] * degree, degrees[1] * degree}),
                                            {degrees[2] * degree, degrees[3] * degree});
        EXPECT_LT(std::hypot(miss.l, miss.m), 0.1 * arcsecond) << frame.name();
        EXPECT_GT(miss.n, 0);
    }
}

} // namespace
} // namespace phasor::test
