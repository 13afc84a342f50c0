#pragma once

#include "core/workbench/engine.hpp"
#include "core/workbench/worker.hpp"
#include "widgets/compare_pane.hpp"

#include <QObject>

namespace phasor {

/// Computes the run that the one on screen is compared with, on a thread and an engine of its own.
class Comparison final : public QObject {
    Q_OBJECT

public:
    /// With `repeat` above 1, its time is a warm one.
    Comparison(Recipe recipe, QString name, int repeat);

    /// Answers by `ready`. While one request is under way, only the newest waits.
    void compare(const Layer& layer, Reading reading, double milliseconds);

    [[nodiscard]] bool is_computing_its_run() const { return !has_answered_; }

signals:
    void ready(const Counterpart& counterpart);

private:
    struct Request {
        Layer layer;
        Reading reading;
        double milliseconds;
    };

    void submit_waiting();
    Counterpart counterpart_of(const Request& request, Progress& progress);

    Recipe recipe_;
    QString name_;
    int repeat_;
    std::optional<Request> waiting_;
    bool is_working_ = false;
    bool has_answered_ = false;

    // Only jobs touch these.
    std::unique_ptr<Engine> engine_;
    std::optional<Result> result_;

    Worker worker_; ///< last, so that its job ends before the rest goes
};

} // namespace phasor
