#pragma once

#include "core/base/progress.hpp"

#include <chrono>
#include <condition_variable>
#include <functional>
#include <memory>
#include <mutex>
#include <thread>

namespace phasor {

/// Runs one job at a time on a thread of its own. The newest request wins: it cancels the running job and
/// replaces a waiting one.
class Worker {
public:
    /// A job handles its own failures; only Cancelled may escape it.
    using Job = std::function<void(Progress&)>;

    Worker();
    ~Worker();
    Worker(const Worker&) = delete;
    Worker& operator=(const Worker&) = delete;

    void submit(Job job);
    void cancel();

    /// The newest job's progress, or null when there is nothing to do.
    [[nodiscard]] std::shared_ptr<const Progress> progress() const;
    /// Whether the worker came to rest within `limit`.
    bool wait_until_idle(std::chrono::milliseconds limit);

private:
    void serve(const std::stop_token& stop);

    mutable std::mutex mutex_;
    std::condition_variable_any changed_;
    Job waiting_;
    std::shared_ptr<Progress> running_;
    std::jthread thread_;
};

} // namespace phasor
