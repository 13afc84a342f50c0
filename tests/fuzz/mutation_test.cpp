#include "core/base/random.hpp"
#include "core/radio/io/visibility_file.hpp"
#include "tests/fuzz/parsers.hpp"
#include "tests/support/checks.hpp"
#include "tests/support/files.hpp"
#include "tests/support/uvfits_builder.hpp"

#include <gtest/gtest.h>

#include <array>

namespace phasor::test {
namespace {

/// A quick, blind form of what scripts/fuzz does.
TEST(Parsers, GiveAResultOrAnErrorForDamagedInput) {
    const std::array<std::string, 12> words{"0",  "-1", "9999999999", "1e308", "nan",  "\"",
                                            "\n", ",",  ":",          " ",     "\xff", std::string(1, '\0')};
    Random random(5);
    const auto below = [&](std::size_t count) {
        return static_cast<std::size_t>(random.uniform() * static_cast<double>(count)) % count;
    };
    for (const std::string& seed : parser_seeds()) {
        for (int trial = 0; trial < 400; ++trial) {
            std::string bytes = seed;
            for (std::size_t change = below(3); change < 3 && bytes.size() > 1; ++change) {
                const std::size_t place =
                    std::min(bytes.find_first_not_of(' ', 1 + below(bytes.size() - 1)), bytes.size() - 1);
                const std::string& word = words.at(below(words.size()));
                bytes.replace(place,
                              std::array{word.size(), word.size(), std::size_t{0}, below(bytes.size())}.at(below(4)),
                              word);
            }
            EXPECT_NO_THROW(feed_parser(bytes)) << testing::PrintToString(bytes);
        }
    }
}

TEST(Parsers, RefuseAUvfitsTableWhoseRowHasNoUsableNumber) {
    const ScratchFolder folder;
    const UvfitsBuilder file{.groups = {{1e-6F, 0, 0, 258, 1, 0, 1, 1, 0, 1}},
                             .tables = {{"AIPS FQ", {{"FRQSEL", {{3e233}}}, {"IF FREQ", {{0}}}}}}};
    Progress progress;
    EXPECT_FAILS_SAYING(read_visibilities(folder.write("a.uvfits", file.bytes()), {}, progress), "the FQ table");
}

} // namespace

} // namespace phasor::test
