#include "core/workbench/worker.hpp"

#include <utility>

namespace phasor {

Worker::Worker() : thread_([this](const std::stop_token& stop) { serve(stop); }) {}

Worker::~Worker() {
    cancel();
}

void Worker::submit(Job job) {
    const std::scoped_lock lock(mutex_);
    if (running_) {
        running_->cancel();
    }
    waiting_ = std::move(job);
    changed_.notify_all();
}

void Worker::cancel() {
    submit(nullptr);
}

std::shared_ptr<const Progress> Worker::progress() const {
    const std::scoped_lock lock(mutex_);
    return waiting_ ? std::make_shared<Progress>() : running_;
}

bool Worker::wait_until_idle(std::chrono::milliseconds limit) {
    std::unique_lock lock(mutex_);
    return changed_.wait_for(lock, limit, [this] { return !running_ && !waiting_; });
}

void Worker::serve(const std::stop_token& stop) {
    std::unique_lock lock(mutex_);
    while (changed_.wait(lock, stop, [this] { return waiting_ != nullptr; })) {
        const auto progress = running_ = std::make_shared<Progress>();
        Job job = std::exchange(waiting_, nullptr);
        lock.unlock();
        try {
            job(*progress);
        } catch (const Cancelled&) { // NOLINT(bugprone-empty-catch): whoever cancelled it knows
        }
        job = nullptr;
        lock.lock();
        running_.reset();
        changed_.notify_all();
    }
}

} // namespace phasor
