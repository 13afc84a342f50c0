#pragma once

#include <array>
#include <mutex>

namespace phasor::radio {

/// Lets threads add to one grid. A lock covers a band of rows; distant bands may share one.
class GridLocks {
public:
    /// Leaves `held` holding the lock of this row, and no other.
    void move_to(int row, std::unique_lock<std::mutex>& held) {
        std::mutex& wanted = locks_[row / band_rows % locks_.size()].mutex;
        if (held.mutex() != &wanted) {
            held = {};
            held = std::unique_lock(wanted);
        }
    }

private:
    static constexpr int band_rows = 16;

    struct alignas(64) Lock {
        std::mutex mutex;
    };

    std::array<Lock, 256> locks_;
};

} // namespace phasor::radio
