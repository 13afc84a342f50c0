#pragma once

#include "core/base/error.hpp"

#include <atomic>

namespace phasor {

/// Shared by a running job, which reports to it, and by whoever watches or cancels that job.
class Progress {
public:
    void cancel() { cancelled_ = true; }
    [[nodiscard]] bool is_cancelled() const { return cancelled_; }

    /// Long loops call this, from any thread.
    void throw_if_cancelled() const {
        if (cancelled_) {
            throw Cancelled();
        }
    }

    /// `activity` is a literal, such as "Reading".
    void begin(const char* activity) {
        activity_ = activity;
        enter_part(0, 1);
        report(0);
    }
    /// Later reports are of one of several equal parts of the activity.
    void enter_part(int part, int parts) {
        part_ = part;
        parts_ = parts;
    }

    void report(double fraction) {
        fraction_.store((part_ + fraction) / parts_, std::memory_order_relaxed);
        throw_if_cancelled();
    }

    [[nodiscard]] const char* activity() const { return activity_; }
    [[nodiscard]] double fraction() const { return fraction_; }

private:
    std::atomic<bool> cancelled_ = false;
    std::atomic<const char*> activity_ = "Starting";
    std::atomic<double> fraction_ = 0;
    std::atomic<int> part_ = 0;
    std::atomic<int> parts_ = 1;
};

} // namespace phasor
