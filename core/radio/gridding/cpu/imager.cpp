#include "core/radio/gridding/cpu/loops.hpp"
#include "core/radio/gridding/device_imager.hpp"

namespace phasor::radio {

CostRates CpuLoops::rates() {
    const double threads = thread_count();
    return {.sample = 20 / threads,
            .tap = 0.4 / threads,
            .planes_per_tap = vector_register_bytes() / static_cast<int>(sizeof(Complex<float>)),
            .flushed_cell = 2 / threads,
            .bin = 2,
            .grid_cell = 4 / threads,
            .screened_pixel = 1 / threads,
            .resampled_pixel = 16 / threads,
            .plane = 2e4,
            .facet = 1e5,
            .direct_term = 0.4 / threads,
            .sort_bytes_per_sample = 8};
}

std::unique_ptr<Imager> make_cpu_imager() {
    return std::make_unique<DeviceImager<CpuLoops>>();
}

} // namespace phasor::radio
