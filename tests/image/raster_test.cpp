#include "core/device/cpu.hpp"
#include "core/image/device_raster.hpp"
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

TEST(Overview, KeepsEveryPeakWithinACellOfItsPlace) {
    const Shape shape{2051, 4099};
    const std::array<Pixel, 3> peaks{{{0, 0}, {1001, 2502}, {2050, 4098}}};
    const auto raster = raster_of<float, Cpu>(shape, Reading::largest, [&](int row, int column) {
        return std::ranges::count(peaks, Pixel{row, column}) > 0 ? 9.0F : row > 1500 && column < 900 ? no_value : -1.0F;
    });
    for (const auto& [down, across] : {std::pair{4.0, 4.0}, {7.3, 9.1}, {2.5, 5.0}, {6.0, 1.0}}) {
        const Excerpt view{{static_cast<int>(shape.rows / down) + 1, static_cast<int>(shape.columns / across) + 1},
                           0,
                           0,
                           down,
                           across};
        const std::vector<float> cells = raster->read(view);
        EXPECT_EQ(std::ranges::count(cells, 9.0F), 3);
        EXPECT_TRUE(std::isnan(cells[view.shape.index(view.shape.rows - 5, 5)]));
        const Pixel found = view.shape.pixel(std::find(cells.begin() + 1, cells.end(), 9.0F) - cells.begin());
        EXPECT_NEAR(found.row + 0.5, peaks[1].row / down, 1.5);
        EXPECT_NEAR(found.column + 0.5, peaks[1].column / across, 1.5);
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
