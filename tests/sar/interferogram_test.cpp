#include "core/base/random.hpp"
#include "tests/sar/echo_files.hpp"
#include "tests/support/array_builder.hpp"
#include "tests/support/backends.hpp"
#include "tests/support/checks.hpp"
#include "tests/support/files.hpp"

#include <fmt/format.h>

namespace phasor::test {
namespace {

class SarInterferogram : public BackendTest {
protected:
    static constexpr Shape shape{24, 32};

    /// The same speckle every time, turned by `cycles`.
    std::string on_map(const std::string& name, double cycles, bool is_south_up, int west) {
        constexpr int complex_floats = 6;
        Random random(5);
        std::vector<double> numbers(2 * shape.size());
        for (std::size_t index = 0; index < shape.size(); ++index) {
            const auto [row, column] = shape.pixel(index);
            const std::size_t place = shape.index(is_south_up ? shape.rows - 1 - row : row, column);
            const Complex<double> value = unit_phasor<double>(random.uniform(0, 1) + cycles);
            numbers[2 * place] = value.re;
            numbers[2 * place + 1] = value.im;
        }
        const std::string map = fmt::format("map info = {{UTM, 1, 1, {}, {}, 1, {}, 10, North, WGS-84}}", west,
                                            is_south_up ? 200 : 200 + shape.rows, is_south_up ? -1 : 1);
        folder_.write(name + ".hdr", envi_header(shape.rows, shape.columns, complex_floats, "byte order = 0\n" + map));
        return folder_.write(name + ".img", stored_as<float>(numbers));
    }

    ScratchFolder folder_;
};
ON_BOTH_BACKENDS(SarInterferogram);

TEST_P(SarInterferogram, PixelsArePairedByTheirPlaceOnTheMap) {
    const std::string first = on_map("first", 0.1, false, 100);
    const Result south_up = run("interferogram", first, {{"second", on_map("south", 0, true, 100)}});
    EXPECT_NEAR(south_up.layer("coherence").statistics.minimum, 1, 1e-5);
    EXPECT_NEAR(south_up.layer("phase").statistics.minimum, 0.2 * pi, 1e-5);
    EXPECT_THAT(notes_of(south_up), testing::IsEmpty());

    const Result moved = run("interferogram", first, {{"second", on_map("east", 0, false, 105)}});
    EXPECT_THAT(notes_of(moved), testing::ElementsAre(testing::HasSubstr("elsewhere on the map")));
}

TEST_P(SarInterferogram, ImagesOfTwoShapesAreRefusedWithTheRemedy) {
    const std::string second = write_samples(folder_, std::vector<Complex<float>>(shape.size(), {1, 0}), {32, 24});
    EXPECT_FAILS_SAYING(run("interferogram", on_map("first", 0, false, 100), {{"second", second}}),
                        "the same doppler-centroid");
}

} // namespace
} // namespace phasor::test
