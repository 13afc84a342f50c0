#include "app/window/run_controller.hpp"

namespace phasor {

RunController::RunController(const EngineEntry& engine, QObject* parent)
    : QObject(parent), entry_(engine), engine_(engine.make()) {
    // If every step of a drag cancelled the run before it, nothing would show until the hand stopped. So a young run
    // may finish, while only the newest request waits.
    grace_.setSingleShot(true);
    grace_.setInterval(std::chrono::milliseconds(250));
    connect(&grace_, &QTimer::timeout, this, &RunController::submit_waiting);
}

void RunController::run(const Recipe& recipe, const std::string& layer) {
    request({recipe, layer, true});
}

void RunController::complete(const Recipe& recipe, const std::string& layer) {
    request({recipe, layer, false});
}

void RunController::cancel() {
    waiting_.reset();
    grace_.stop();
    ++ticket_;
    worker_.cancel();
}

void RunController::request(Request request) {
    waiting_ = std::move(request);
    if (!grace_.isActive()) {
        submit_waiting();
    }
}

void RunController::submit_waiting() {
    grace_.stop();
    if (waiting_) {
        worker_.submit(
            [this, request = *waiting_, ticket = ++ticket_](Progress& progress) { work(request, ticket, progress); });
        waiting_.reset();
        grace_.start();
        emit started();
    }
}

void RunController::work(const Request& request, std::uint64_t ticket, Progress& progress) {
    const auto post = [&](const auto& announce) {
        QMetaObject::invokeMethod(this, [this, ticket, announce] {
            if (ticket == ticket_) {
                submit_waiting(); // first, so that the next run overlaps the drawing of this one
                announce();
            }
        });
    };
    try {
        if (request.afresh || !latest_ || latest_->recipe != request.recipe) {
            latest_.reset();
            latest_ =
                Run{request.recipe, engine_->run(Settings(entry_.description.parameters, request.recipe), progress)};
        }
        Run& run = *latest_;
        if (!request.layer.empty()) {
            engine_->fill_layer(run.result, request.layer, progress);
        }
        post([this, run] { emit delivered(run); });
        if (!run.checked) {
            engine_->check(run.result, progress);
            run.checked = true;
            post([this, run] { emit delivered(run); });
        }
    } catch (const Cancelled&) {
        throw;
    } catch (const std::exception& error) {
        post([this, why = QString::fromStdString(explain(error))] { emit failed(why); });
    }
}

} // namespace phasor
