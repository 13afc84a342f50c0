#include "core/radio/gridding/device_imager.hpp"
#include "gpu/radio/imager.hpp"
#include "gpu/radio/loops.cuh"

namespace phasor::gpu {

radio::CostRates RadioLoops::rates() {
    // Measured on an H100, and scaled by the card's size.
    const double scale = 132.0 / limits().multiprocessors;
    return {.sample = 0.07 * scale,
            .tap = 0.0014 * scale,
            .planes_per_tap = 1,
            .flushed_cell = 0.005 * scale,
            .bin = 0.02 * scale,
            .grid_cell = 0.023 * scale,
            .screened_pixel = 0.005 * scale,
            .resampled_pixel = 0.08 * scale,
            .plane = 8e3,
            .facet = 1.5e5,
            .direct_term = 0.0026 * scale,
            .sort_bytes_per_sample = 16};
}

std::unique_ptr<radio::Imager> make_imager() {
    return std::make_unique<radio::DeviceImager<RadioLoops>>();
}

} // namespace phasor::gpu
