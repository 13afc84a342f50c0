#include "tests/support/backends.hpp"
#include "tests/support/checks.hpp"

#include <algorithm>

namespace phasor::test {
namespace {

class Rasters : public BackendTest {
protected:
    static constexpr int size = 301;

    /// Its corners are NaN.
    static Layer whole_sky() {
        return image("preset:all-sky", {{"size", std::to_string(size)},
                                        {"cell", "24arcmin"},
                                        {"channels", "1"},
                                        {"sky", "field"},
                                        {"sources", "9"}})
            .layers.front();
    }
};
ON_BOTH_BACKENDS(Rasters);

TEST_P(Rasters, StatisticsLeaveOutNan) {
    const Layer layer = whole_sky();
    const std::vector<double> all = pixels_of(*layer.raster);
    std::vector<double> sky = all;
    ASSERT_GT(std::erase_if(sky, [](double value) { return std::isnan(value); }), 0);
    double squares = 0;
    for (const double value : sky) {
        squares += value * value;
    }
    EXPECT_EQ(layer.statistics.count, sky.size());
    EXPECT_EQ(layer.statistics.minimum, std::ranges::min(sky));
    EXPECT_EQ(layer.statistics.maximum, std::ranges::max(sky));
    EXPECT_EQ(all[layer.raster->shape().index(layer.statistics.peak.row, layer.statistics.peak.column)],
              std::ranges::max(sky));
    EXPECT_NEAR(layer.statistics.rms(), std::sqrt(squares / static_cast<double>(sky.size())), 1e-12);
    EXPECT_TRUE(std::ranges::is_sorted(*layer.sorted_sample));
}

TEST_P(Rasters, ThePeakSurvivesEveryZoom) {
    const Layer layer = whole_sky();
    for (const double step : {0.37, 1.0, 1.01, 2.5, 47.3, 400.0}) {
        const int cells = static_cast<int>((size + 10) / step) + 1;
        std::vector<float> values = layer.raster->read({{cells, cells}, -3.2, -7.7, step, step});
        std::erase_if(values, [](float value) { return std::isnan(value); });
        EXPECT_EQ(std::ranges::max(values), layer.statistics.maximum) << step;
    }
}

TEST_P(Rasters, ReadsPixelsAsTheyAreAndNanOutside) {
    const Layer layer = whole_sky();
    const std::vector<double> all = pixels_of(*layer.raster);
    const std::vector<float> column = layer.raster->read({.shape = {size + 1, 1}, .first_column = 140});
    EXPECT_EQ(column[170], all[170 * size + 140]);
    EXPECT_TRUE(std::isnan(column[size]));
    EXPECT_EQ(layer.raster->values_at(std::vector<Pixel>{{170, 140}}).front(), all[170 * size + 140]);
}

} // namespace
} // namespace phasor::test
