#include "core/cfar/device_detector.hpp"

#include <gtest/gtest.h>

namespace phasor::test {
namespace {

/// It has no room for tiles, and only notes how many cells it is asked to visit.
struct CountingDevice {
    static constexpr bool reads_host_memory = true;
    static inline std::size_t visits = 0;

    static std::size_t most_scratch_floats() { return 0; }
    static void for_each_tile(Shape /*tiles*/, std::size_t /*scratch_floats*/, const auto& /*body*/) {}
    static void for_each_index(std::size_t count, const auto& /*body*/) { visits = count; }
};

TEST(CfarLargeMap, EveryCellIsVisitedPastTheRangeOfAnInt) {
    const MapView<float> map{nullptr, {70'000, 70'000}, false};
    const cfar::Rule rule{cfar::Kind::ca, {.reach = {0, 16}}, {10, 1}, nullptr, 10};
    cfar::fill_thresholds<CountingDevice>(map, rule, nullptr, nullptr);
    EXPECT_EQ(std::exchange(CountingDevice::visits, 0), 4'900'000'000U);
    cfar::fill_mask<CountingDevice>(map, rule, nullptr);
    EXPECT_EQ(CountingDevice::visits, 4'900'000'000U);
}

} // namespace
} // namespace phasor::test
