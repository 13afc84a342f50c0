#pragma once

#include "core/workbench/worker.hpp"

#include <QObject>

namespace phasor {

/// One long job at a time, whose news reach the GUI thread unless it has been cancelled or replaced since.
class BackgroundTask final : public QObject {
    Q_OBJECT

public:
    /// Takes what is to be done on the GUI thread.
    using Post = std::function<void(std::function<void()>)>;

    void start(std::function<void(Progress&, const Post&)> job);
    void cancel();
    [[nodiscard]] bool is_running() const { return is_running_; }

signals:
    void running_changed(bool is_running);
    void failed(const QString& why);

private:
    void set_running(bool running);

    bool is_running_ = false;
    int ticket_ = 0;
    Worker worker_; ///< last, so that its job ends before the rest goes
};

} // namespace phasor
