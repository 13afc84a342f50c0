#include "core/radio/io/visibility_file.hpp"
#include "tests/support/checks.hpp"
#include "tests/support/files.hpp"
#include "tests/support/measurement_set_builder.hpp"
#include "tests/support/radio_oracle.hpp"

namespace phasor::test {
namespace {

using testing::Contains;
using testing::HasSubstr;
using Doubles = std::vector<double>;
using Floats = std::vector<float>;

constexpr double observed_mjd = 60000;
constexpr int rr = 5;
constexpr int ll = 8;
constexpr int xx = 9;
constexpr int xy = 10;
constexpr int yy = 12;

std::vector<double> weights(const radio::Visibilities& visibilities) {
    std::vector<double> all;
    for (const PlainSample& sample : plain_samples(visibilities)) {
        all.push_back(sample.weight);
    }
    return all;
}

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

TEST_F(MeasurementSet, DescribesItsObservation) {
    set_.cells = {{"SPECTRAL_WINDOW", "MEAS_FREQ_REF", 0, 1},
                  {"SPECTRAL_WINDOW", "CHAN_WIDTH", 0, Doubles{-2e5, -3e5}},
                  {"FIELD", "SOURCE_ID", 0, 7},
                  {"ANTENNA", "POSITION", 0, Doubles{6378000, 0, 100}},
                  {"ANTENNA", "POSITION", 1, Doubles{0, 0, 0}},
                  {"ANTENNA", "POSITION", 2, Doubles{6378000, 50, 300}}};
    for (std::size_t row = 0;
         const auto& [source, window, line] : {std::tuple{6, 0, 1e9}, {7, 1, 2e9}, {7, -1, 1420405752.0}}) {
        set_.cells.insert(set_.cells.end(), {{"SOURCE", "SOURCE_ID", row, source},
                                             {"SOURCE", "SPECTRAL_WINDOW_ID", row, window},
                                             {"SOURCE", "REST_FREQUENCY", row, Doubles{line}}});
        ++row;
    }
    set_.keywords = {{"FIELD", "PHASE_DIR", "Ref", "B1950"}};
    const radio::Visibilities visibilities = read();
    const radio::ObservationInfo& info = visibilities.info;
    EXPECT_EQ(info.system, "FK4");
    EXPECT_EQ(info.spectral_frame, "LSRK");
    EXPECT_EQ(info.rest_frequency, 1420405752);
    EXPECT_EQ(info.observatory, (std::array<double, 3>{6378000, 25, 200}));
    EXPECT_EQ(info.start_mjd, observed_mjd);
    EXPECT_THAT(visibilities.channel_widths(), testing::ElementsAre(2e5, 3e5));
    EXPECT_THAT(info.notes, testing::IsEmpty());
}

TEST_F(MeasurementSet, APolynomialGivesTheCentreAtTheFirstSample) {
    set_.cells = {{"FIELD", "PHASE_DIR", 0, Doubles{1, 0.5, 1e-5, -2e-5, 1e-9, 0}},
                  {"FIELD", "NUM_POLY", 0, 2},
                  {"FIELD", "TIME", 0, observed_mjd * 86400 - 1000}};
    const radio::ObservationInfo info = read().info;
    EXPECT_NEAR(info.phase_centre.right_ascension, 1.011, 1e-10);
    EXPECT_NEAR(info.phase_centre.declination, 0.48, 1e-10);
    EXPECT_THAT(info.notes, Contains(HasSubstr("polynomial")));
}

TEST_F(MeasurementSet, AnEphemerisGivesTheCentreAndItsFrame) {
    const std::string table = "FIELD/EPHEM3_Mars_59999.tab";
    set_.cells = {{"FIELD", "EPHEMERIS_ID", 0, 3}, {"FIELD", "PHASE_DIR", 0, Doubles{0.01 * degree, 0.02 * degree}}};
    EXPECT_FAILS_SAYING(read(), "no table EPHEM3_");
    for (std::size_t row = 0; const double right_ascension : {359.97, 359.99, 0.03}) {
        set_.cells.insert(set_.cells.end(), {{table, "MJD", row, observed_mjd - 1.75 + static_cast<double>(row)},
                                             {table, "RA", row, right_ascension},
                                             {table, "DEC", row, 60.0},
                                             {table, "Rho", row, 1.0}});
        ++row;
    }
    set_.keywords = {{table, "", "posrefsys", "ICRF/ICRS"}, {"FIELD", "PHASE_DIR", "Ref", "J2000"}};
    const radio::ObservationInfo info = read().info;
    EXPECT_NEAR(info.phase_centre.right_ascension / degree, 0.02 + 2 * 0.01, 1e-5);
    EXPECT_NEAR(info.phase_centre.declination / degree, 60.02, 1e-5);
    EXPECT_EQ(info.system, "ICRS");
    set_.cells.push_back({"", "TIME", 0, (observed_mjd + 5) * 86400});
    EXPECT_FAILS_SAYING(read(), "does not cover");
}

TEST_F(MeasurementSet, AGalacticCentreGoesToJ2000WithItsBaselines) {
    // Astropy's figures: there, galactic north lies 90.1922 degrees east of north.
    set_.cells = {{"FIELD", "PHASE_DIR", 0, Doubles{150 * degree, 30 * degree}}};
    set_.keywords = {{"FIELD", "PHASE_DIR", "Ref", "GALACTIC"}, {"", "UVW", "Ref", "ITRF"}};
    set_.rows[0].uvw = {0, 100, 3};
    const radio::Visibilities visibilities = read();
    EXPECT_EQ(visibilities.info.system, "FK5");
    EXPECT_NEAR(visibilities.info.phase_centre.right_ascension / degree, 116.186617, 1e-6);
    EXPECT_NEAR(visibilities.info.phase_centre.declination / degree, 66.1094753, 1e-6);
    const PlainSample sample = plain_samples(visibilities).at(0);
    EXPECT_NEAR(sample.u, 100 * std::sin(90.1922 * degree), 1e-3);
    EXPECT_NEAR(sample.v, 100 * std::cos(90.1922 * degree), 1e-3);

    set_.keywords[1].value = "J2000";
    EXPECT_EQ(plain_samples(read()).at(0).v, 100);
    set_.keywords[0].value = "AZEL";
    EXPECT_FAILS_SAYING(read(), "the frame AZEL");
}

TEST_F(MeasurementSet, EachRowHasAWeightSpectrumOrNot) {
    set_.rows.push_back(set_.rows.front());
    for (const std::size_t row : {0, 1}) {
        set_.cells = {{"", "WEIGHT_SPECTRUM", row, Floats{10, 0, 10, 20, 0, 20}}};
        EXPECT_THAT(weights(read()), testing::UnorderedElementsAre(20, 40, 3, 3)) << row;
    }
}

TEST_F(MeasurementSet, SigmaWeighsDataBesideCorrectedData) {
    set_.cells = {{"", "SIGMA", 0, Floats{0.5, 1, 0.5}}};
    EXPECT_THAT(weights(read()), testing::Each(3));
    set_.corrected = true;
    EXPECT_THAT(weights(read()), testing::Each(3));
    const radio::Visibilities raw = read_again({.column = "DATA"});
    EXPECT_THAT(weights(raw), testing::Each(8));
    EXPECT_EQ(raw.info.advice.at(0).remedy, (Remedy{{"weight-column", "WEIGHT"}}));
    set_.cells.push_back({"", "SIGMA_SPECTRUM", 0, Floats{1, 1, 1, -1, 1, 1}});
    EXPECT_THAT(weights(read({.column = "DATA"})), testing::ElementsAre(2));
}

TEST_F(MeasurementSet, TakesTheWeightColumnThatIsNamed) {
    set_.cells = {{"", "IMAGING_WEIGHT", 0, Floats{5, 7}}};
    EXPECT_EQ(read().info.advice.at(0).remedy, (Remedy{{"weight-column", "IMAGING_WEIGHT"}}));
    EXPECT_THAT(weights(read_again({.weight_column = "imaging_weight"})), testing::ElementsAre(10, 14));
    EXPECT_FAILS_SAYING(read_again({.weight_column = "W"}), "IMAGING_WEIGHT");
    set_.rows.push_back(set_.rows.front());
    EXPECT_THAT(read({.weight_column = "IMAGING_WEIGHT"}).info.notes, Contains(HasSubstr("IMAGING_WEIGHT is empty")));
}

TEST_F(MeasurementSet, HandsInRowsOfTheirOwnStandInForStokesI) {
    set_.windows = {{{1e8}, {rr}}, {{1e8}, {ll}}};
    set_.rows = {{.values = {5}, .weights = {1}}, {.window = 1, .values = {7}, .weights = {1}}};
    set_.cells = {{"DATA_DESCRIPTION", "SPECTRAL_WINDOW_ID", 1, 0}};
    const radio::Visibilities visibilities = read();
    EXPECT_EQ(plain_samples(visibilities).at(0).value + plain_samples(visibilities).at(1).value, 12.0);
    EXPECT_THAT(visibilities.channel_numbers(), testing::ElementsAre(0));
    EXPECT_THAT(visibilities.info.notes, Contains(HasSubstr("the image is of RR and LL")));
    EXPECT_FAILS_SAYING(read_again({.polarisation = "V"}), "only LL or RR in a row");
}

TEST_F(MeasurementSet, FollowsItsUnitsAndItsConventionForStokesI) {
    set_.keywords = {{"", "", "pyuvdata_polconv", "sum"},
                     {"", "UVW", "QuantumUnits", "km"},
                     {"", "DATA", "QuantumUnits", "kJy"},
                     {"SPECTRAL_WINDOW", "CHAN_FREQ", "QuantumUnits", "kHz"},
                     {"FIELD", "PHASE_DIR", "QuantumUnits", "deg"}};
    const radio::Visibilities visibilities = read();
    EXPECT_EQ(plain_samples(visibilities).at(0).value, std::complex<double>(4000, 8000));
    EXPECT_DOUBLE_EQ(plain_samples(visibilities).at(0).u, 1e7);
    EXPECT_DOUBLE_EQ(visibilities.info.phase_centre.declination, 0.1 * degree);
    EXPECT_EQ(plain_samples(read_again({.polarisation = "YY"})).at(0).value, std::complex<double>(1000, 2000));
}

TEST_F(MeasurementSet, NamesWhatItDoesNotApply) {
    set_.cells = {{"FLAG_CMD", "APPLIED", 0, true},
                  {"FLAG_CMD", "APPLIED", 1, false},
                  {"FEED", "BEAM_OFFSET", 0, Doubles{0, 0.01}},
                  {"FREQ_OFFSET", "OFFSET", 0, 5.0}};
    set_.keywords = {{"", "TIME", "Ref", "TAI"}, {"", "DATA", "QuantumUnits", "K"}};
    const std::vector<std::string> notes = read({.polarisation = "Q"}).info.notes;
    for (const char* words : {"lists 1 flag", "BEAM_OFFSET", "FREQ_OFFSET", "TAI", "are in K", "parallactic"}) {
        EXPECT_THAT(notes, Contains(HasSubstr(words)));
    }
}

TEST_F(MeasurementSet, AMissingStorageManagerIsNamed) {
    read();
    std::string layout = contents_of(path_ + "/table.dat");
    for (std::size_t place = 0; (place = layout.find("StandardStMan")) != std::string::npos;) {
        layout.replace(place, 8, "Homemade");
    }
    folder_.write("data.ms/table.dat", layout);
    EXPECT_FAILS_SAYING(read_again(), "needs the storage manager HomemadeStMan");
}

} // namespace
} // namespace phasor::test
