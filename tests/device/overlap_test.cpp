#include "core/device/overlap.hpp"

#include <gtest/gtest.h>

#include <array>
#include <atomic>
#include <latch>
#include <numeric>

namespace phasor::test {
namespace {

TEST(Overlap, EachPieceTakesItsStepsInOrderWithinItsSlot) {
    for (const int count : {0, 1, 2, 50}) {
        std::array<int, pieces_in_flight> slots{};
        std::vector<int> stored;
        const auto slot = [&](int piece) -> int& { return slots.at(piece % pieces_in_flight); };
        overlapped(
            count, [&](int piece) { slot(piece) = piece; }, [&](int piece) { slot(piece) += 100; },
            [&](int piece) { stored.push_back(slot(piece)); });
        std::vector<int> wanted(count);
        std::iota(wanted.begin(), wanted.end(), 100);
        EXPECT_EQ(stored, wanted);
    }
}

TEST(Overlap, TheThreeStepsRunAtOnce) {
    std::latch all_three(3);
    int met = 0;
    const auto meeting_at = [&](int wanted) {
        return [&, wanted](int piece) {
            if (piece == wanted) {
                all_three.arrive_and_wait();
                ++std::atomic_ref(met);
            }
        };
    };
    overlapped(3, meeting_at(2), meeting_at(1), meeting_at(0));
    EXPECT_EQ(met, 3);
}

TEST(Overlap, AFailureInAnyStepReachesTheCaller) {
    const std::function<void(int)> fine = [](int) {};
    const std::function<void(int)> failing = [](int piece) {
        if (piece == 2) {
            throw std::range_error("two");
        }
    };
    EXPECT_THROW(overlapped(5, failing, fine, fine), std::range_error);
    EXPECT_THROW(overlapped(5, fine, failing, fine), std::range_error);
    EXPECT_THROW(overlapped(5, fine, fine, failing), std::range_error);
}

} // namespace

} // namespace phasor::test
