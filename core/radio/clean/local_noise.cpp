#include "core/radio/clean/local_noise.hpp"

#include "core/device/cpu.hpp"
#include "core/image/device_raster.hpp"

namespace phasor::radio {

std::vector<float> floats_of(const Raster& raster) {
    return converted<float>(raster.to_host());
}

double robust_deviation(std::vector<float> values) {
    if (values.empty()) {
        return 0;
    }
    const auto middle = values.begin() + std::ssize(values) / 2;
    std::ranges::nth_element(values, middle);
    std::ranges::transform(values, values.begin(),
                           [median = *middle](float value) { return std::abs(value - median); });
    std::ranges::nth_element(values, middle);
    return 1.4826 * *middle;
}

LocalNoise::LocalNoise(const Raster& image, double beam_width) : image_(image.shape()) {
    constexpr int samples_per_side = 32;
    const double side =
        std::max({1.0 * samples_per_side, 20 * beam_width, greater(image_.rows, image_.columns) / 24.0});
    boxes_ = {greater(static_cast<int>(image_.rows / side), 1), greater(static_cast<int>(image_.columns / side), 1)};
    const Shape grid{boxes_.rows * samples_per_side, boxes_.columns * samples_per_side};
    const std::vector<float> samples =
        image.read_as(Reading::central)
            ->read({grid, 0, 0, 1.0 * image_.rows / grid.rows, 1.0 * image_.columns / grid.columns});

    deviations_.resize(boxes_.size());
    parallel_for(boxes_.size(), [&](std::size_t box) {
        std::vector<float> own;
        for (int row = 0; row < samples_per_side; ++row) {
            const float* line = &samples[grid.index(boxes_.pixel(box).row * samples_per_side + row,
                                                    boxes_.pixel(box).column * samples_per_side)];
            std::copy_if(line, line + samples_per_side, std::back_inserter(own),
                         [](float value) { return !std::isnan(value); });
        }
        deviations_[box] = own.size() < 100 ? 0 : static_cast<float>(robust_deviation(std::move(own)));
    });
    // A box beyond the horizon has none of its own.
    std::ranges::replace(deviations_, 0.0F, std::ranges::max(deviations_));
}

float LocalNoise::at(Pixel pixel) const {
    const auto between = [](int place, int pixels, int boxes) {
        return clamped((static_cast<float>(place) + 0.5F) * static_cast<float>(boxes) / static_cast<float>(pixels) -
                           0.5F,
                       0.0F, static_cast<float>(boxes - 1));
    };
    const float y = between(pixel.row, image_.rows, boxes_.rows);
    const float x = between(pixel.column, image_.columns, boxes_.columns);
    const auto along = [&](int row) {
        const float* line = &deviations_[boxes_.index(row, 0)];
        return std::lerp(line[static_cast<int>(x)], line[static_cast<int>(std::ceil(x))], x - std::floor(x));
    };
    return std::lerp(along(static_cast<int>(y)), along(static_cast<int>(std::ceil(y))), y - std::floor(y));
}

float LocalNoise::least() const {
    return std::ranges::min(deviations_);
}

std::shared_ptr<const Raster> LocalNoise::raster() const {
    return raster_of<float, Cpu>(image_, Reading::central, [this](int row, int column) { return at({row, column}); });
}

} // namespace phasor::radio
