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
    request({recipe, layer, true, pick_});
}

void RunController::complete(const Recipe& recipe, const std::string& layer) {
    request({recipe, layer, false, pick_});
}

void RunController::fill(const Recipe& recipe, const std::string& layer) {
    request({recipe, layer, false, pick_, false});
}

void RunController::cancel() {
    waiting_.reset();
    grace_.stop();
    ++ticket_;
    worker_.cancel();
}

void RunController::request(Request request) {
    request.afresh = request.afresh || (waiting_ && waiting_->afresh);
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
    const bool inspects = !entry_.description.inspection_hint.empty();
    const auto post = [&](bool is_last, const auto& announce) {
        QMetaObject::invokeMethod(this, [this, ticket, is_last, announce] {
            if (ticket == ticket_) {
                // Figures that follow a slider must be measured now and then, but need not hold up every picture.
                since_figures_ = is_last ? Stopwatch() : since_figures_;
                if (since_figures_.milliseconds() < 250) {
                    submit_waiting(); // first, so that the next run overlaps the drawing of this one
                }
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
        const auto deliver = [&] {
            if (run.result.has_layer(request.layer)) {
                engine_->fill_layer(run.result, request.layer, progress);
            }
            post(!inspects, [this, run] { emit delivered(run); });
        };
        deliver();
        if (!request.goes_on) {
            return;
        }
        while (engine_->refine(run.result, progress)) {
            deliver();
        }
        if (!run.checked) {
            Result checked = run.result; // a check that fails leaves no half of itself
            engine_->check(checked, progress);
            run.result = std::move(checked);
            run.checked = true;
            post(!inspects, [this, run] { emit delivered(run); });
        }
        if (inspects) {
            progress.throw_if_cancelled();
            post(true, [this, run, inspection = engine_->inspect(run.result, request.pick)] {
                emit inspected(run, inspection);
            });
        }
    } catch (const Cancelled&) {
        throw;
    } catch (const std::exception& error) {
        post(true, [this, why = QString::fromStdString(explain(error))] { emit failed(why); });
    }
}

} // namespace phasor
