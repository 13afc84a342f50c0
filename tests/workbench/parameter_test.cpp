#include "core/base/error.hpp"
#include "tests/support/backends.hpp"
#include "tests/support/checks.hpp"

namespace phasor::test {
namespace {

TEST(Units, ReadsQuantitiesAsPeopleTypeThem) {
    constexpr double eighty_arcseconds = 3.878509448876288e-4;
    for (const char* text :
         {"80arcsec", " 80 arcsec ", "80 ARCSEC", "+8e1asec", "80\"", "80″", "80000mas", "3.878509448876288e-4"}) {
        EXPECT_NEAR(parse_quantity(text, Dimension::angle), eighty_arcseconds, 1e-18) << text;
    }
    EXPECT_DOUBLE_EQ(parse_quantity("−90°", Dimension::angle), -pi / 2);
    EXPECT_DOUBLE_EQ(parse_quantity("5.3GHz", Dimension::frequency), 5.3e9);
    EXPECT_DOUBLE_EQ(parse_quantity("2h", Dimension::time), 7200);
    EXPECT_DOUBLE_EQ(parse_quantity("12h", Dimension::angle), pi);
}

TEST(Units, RefusesWhatItCannotBeSureOf) {
    EXPECT_FAILS_SAYING(parse_quantity("1,5deg", Dimension::angle), "comma");
    EXPECT_FAILS_SAYING(parse_quantity("3MHz", Dimension::angle), "arcsec");
    EXPECT_FAILS_SAYING(parse_quantity("3px", Dimension::none), "no unit");
    for (const char* text : {"", "nan", "inf", "1e999", "deg", "+-3", "−-3"}) {
        EXPECT_FAILS_SAYING(parse_quantity(text, Dimension::angle), "not a number") << text;
    }
}

TEST(Units, WritesInTheUnitThatSuits) {
    EXPECT_EQ(format_quantity(80 * arcsecond, Dimension::angle), "80 arcsec");
    EXPECT_EQ(format_quantity(2e-4 * arcsecond, Dimension::angle), "200 uas");
    EXPECT_EQ(format_quantity(-55.07 * degree, Dimension::angle), "-55.07 deg");
    EXPECT_EQ(format_quantity(1e-4, Dimension::none), "1e-4");
    EXPECT_EQ(format_quantity(3 << 20, Dimension::bytes), "3 MiB");
    EXPECT_EQ(format_count(10924032), "10,924,032");
}

TEST(Parameters, EveryDescriptionIsCompleteAndAcceptsItsOwnLimits) {
    for (const EngineEntry& engine : engines()) {
        for (const Parameter& parameter : engine.description.parameters) {
            SCOPED_TRACE(parameter.name);
            EXPECT_FALSE(parameter.help.empty() || parameter.label.empty() || parameter.group.empty());
            EXPECT_NO_THROW(std::ignore = parameter.parse(parameter.initial));
            for (const double limit : {parameter.allowed.low, parameter.allowed.high}) {
                EXPECT_TRUE(!parameter.is_number() ||
                            failure_of([&] { std::ignore = parameter.parse(parameter.format(limit)); }).empty());
            }
        }
    }
}

TEST(Settings, NamesTheParameterAndWhatItAllows) {
    EXPECT_FAILS_SAYING(radio_settings("simulation", {{"facets", "10"}}),
                        "facets: '10' is not allowed; give a square number");
    EXPECT_FAILS_SAYING(radio_settings("simulation", {{"size", "100.5"}}), "a whole number from 8 to 32768");
    EXPECT_FAILS_SAYING(radio_settings("simulation", {{"cell", "80"}}), "a bare angle is in radians");
    EXPECT_FAILS_SAYING(radio_settings("simulation", {{"weighting", "robust"}}), "natural, uniform, briggs");
    EXPECT_THROW(radio_settings("simulation", {{"sise", "1"}}), UsageError);
}

TEST(Settings, KnowsWhichParametersApply) {
    const Settings settings = radio_settings("data.ms", {{"robust", "1"}, {"method", "W-Facets"}, {"facets", "4"}});
    EXPECT_EQ(settings.optional_integer("facets"), 4);
    EXPECT_EQ(settings.optional_integer("w-planes"), std::nullopt);
    EXPECT_TRUE(settings.values().contains("field"));
    EXPECT_FALSE(settings.values().contains("layout"));
    ASSERT_EQ(settings.ignored().size(), 1);
    EXPECT_EQ(settings.ignored().front()->name, "robust");
}

} // namespace
} // namespace phasor::test
