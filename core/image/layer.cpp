#include "core/image/layer.hpp"

#include <utility>

namespace phasor {
namespace {

auto sample_of(const Raster& raster) {
    constexpr int sample_size = 1 << 15;
    return std::make_shared<const std::vector<float>>(raster.sorted_sample(sample_size));
}

} // namespace

void Layer::fill(std::shared_ptr<const Raster> pixels) {
    statistics = pixels->statistics();
    sorted_sample = sample_of(*pixels);
    raster = std::move(pixels);
}

Layer Layer::read_as(Reading reading) const {
    if (reading == Reading::decibels || !raster || !raster->is_complex()) {
        return *this;
    }
    const bool is_phase = reading == Reading::phase;
    Layer other = *this;
    other.raster = raster->read_as(reading);
    other.sorted_sample = sample_of(*other.raster);
    other.unit = is_phase ? "rad" : "amplitude";
    other.look = is_phase ? Look::angles : look;
    other.statistics.minimum = is_phase ? -pi : std::pow(10, statistics.minimum / 20);
    other.statistics.maximum = is_phase ? pi : std::pow(10, statistics.maximum / 20);
    return other;
}

} // namespace phasor
