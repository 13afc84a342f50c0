#include "app/window/background_task.hpp"

namespace phasor {

void BackgroundTask::start(std::function<void(Progress&, const Post&)> job) {
    set_running(true);
    worker_.submit([this, job = std::move(job), ticket = ++ticket_](Progress& progress) {
        const Post post = [&](std::function<void()> news) {
            QMetaObject::invokeMethod(this, [this, ticket, news = std::move(news)] {
                if (ticket == ticket_) {
                    news();
                }
            });
        };
        try {
            job(progress, post);
        } catch (const std::exception& error) {
            post([this, why = QString::fromStdString(explain(error))] { emit failed(why); });
        }
        post([this] { set_running(false); });
    });
}

void BackgroundTask::cancel() {
    ++ticket_;
    worker_.cancel();
    set_running(false);
}

void BackgroundTask::set_running(bool running) {
    is_running_ = running;
    emit running_changed(running);
}

} // namespace phasor
