#include "core/image/box_statistics.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

namespace phasor {

std::string describe_box(const Raster& raster, const Region& box) {
    const auto step = static_cast<int>(std::ceil(std::sqrt(static_cast<double>(box.shape.size()) / 1e5)));
    std::vector<Pixel> pixels;
    for (int row = box.first.row; row < box.first.row + box.shape.rows; row += step) {
        for (int column = box.first.column; column < box.first.column + box.shape.columns; column += step) {
            if (raster.shape().holds(row, column)) {
                pixels.push_back({row, column});
            }
        }
    }
    std::vector<double> values = raster.values_at(pixels);
    std::erase_if(values, [](double value) { return std::isnan(value); });
    const std::string size = fmt::format("{} x {}{}", box.shape.rows, box.shape.columns, step > 1 ? ", sampled" : "");
    if (values.empty()) {
        return size + ": no data";
    }
    const auto count = static_cast<double>(values.size());
    const double mean = std::reduce(values.begin(), values.end()) / count;
    const double squares = std::transform_reduce(values.begin(), values.end(), 0.0, std::plus(),
                                                 [&](double value) { return (value - mean) * (value - mean); });
    return fmt::format("{}: mean {:.4g}, std {:.4g}, min {:.4g}, max {:.4g}", size, mean, std::sqrt(squares / count),
                       std::ranges::min(values), std::ranges::max(values));
}

} // namespace phasor
