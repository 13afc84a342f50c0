#pragma once

#include <chrono>
#include <string>
#include <string_view>
#include <vector>

namespace phasor {

class Stopwatch {
public:
    [[nodiscard]] double milliseconds() const {
        return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start_).count();
    }

private:
    std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

struct StageTime {
    std::string name;
    double milliseconds = 0;
};

/// Splits a run's wall time into named stages, with no gap between them. A name that returns is summed.
class StageTimer {
public:
    /// Charges the time since the last call to `stage`. Wait for the device first.
    void finish(std::string_view stage);

    [[nodiscard]] const std::vector<StageTime>& stages() const { return stages_; }
    [[nodiscard]] double total_milliseconds() const { return charged_; }

private:
    Stopwatch watch_;
    double charged_ = 0;
    std::vector<StageTime> stages_;
};

} // namespace phasor
