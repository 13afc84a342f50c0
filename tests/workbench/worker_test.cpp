#include "core/workbench/worker.hpp"

#include <gtest/gtest.h>

#include <latch>

namespace phasor::test {
namespace {

constexpr std::chrono::seconds patience(60);

void spin_until_cancelled(Progress& progress) {
    while (true) {
        progress.report(0.5);
        std::this_thread::yield();
    }
}

TEST(Worker, TheNewestRequestWins) {
    Worker worker;
    std::latch started(1);
    std::latch all_submitted(1);
    std::vector<int> finished;
    worker.submit([&](Progress& progress) {
        started.count_down();
        all_submitted.wait();
        spin_until_cancelled(progress);
    });
    started.wait();
    for (int request = 1; request <= 5; ++request) {
        worker.submit([&finished, request](Progress&) { finished.push_back(request); });
    }
    all_submitted.count_down();
    ASSERT_TRUE(worker.wait_until_idle(patience));
    EXPECT_EQ(finished, std::vector{5});
}

TEST(Worker, TheLastOfAStormOfRequestsAlwaysRuns) {
    int latest = 0; // only jobs touch it, one at a time
    Worker worker;
    for (int request = 1; request <= 5000; ++request) {
        if (request % 7 == 0) {
            worker.cancel();
        }
        worker.submit([&latest, request](Progress& progress) {
            progress.begin("Counting");
            latest = request;
        });
        if (const auto progress = worker.progress()) {
            EXPECT_EQ(progress->fraction(), 0);
        }
    }
    ASSERT_TRUE(worker.wait_until_idle(patience));
    EXPECT_EQ(latest, 5000);
}

TEST(Worker, ShowsProgressAndCanBeCancelled) {
    Worker worker;
    std::latch started(1);
    worker.submit([&](Progress& progress) {
        progress.begin("Spinning");
        progress.report(0.5);
        started.count_down();
        spin_until_cancelled(progress);
    });
    started.wait();
    EXPECT_STREQ(worker.progress()->activity(), "Spinning");
    EXPECT_EQ(worker.progress()->fraction(), 0.5);
    worker.cancel();
    EXPECT_TRUE(worker.wait_until_idle(patience));
    EXPECT_EQ(worker.progress(), nullptr);
}

} // namespace
} // namespace phasor::test
