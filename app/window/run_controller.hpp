#pragma once

#include "app/runs/engines.hpp"
#include "core/workbench/worker.hpp"

#include <QObject>
#include <QTimer>

namespace phasor {

/// A result, with what it was made from.
struct Run {
    Recipe recipe;
    Result result;
    bool checked = false;
};

/// Runs an engine off the GUI thread. Each run is delivered twice: its picture at once, and again when it is checked.
class RunController final : public QObject {
    Q_OBJECT

public:
    RunController(const EngineEntry& engine, QObject* parent);

    /// `layer` is wanted beside the main one, and may be empty.
    void run(const Recipe& recipe, const std::string& layer);
    /// As `run`, but keeps what the latest run has if it was of this recipe.
    void complete(const Recipe& recipe, const std::string& layer);
    /// As `complete`, but takes a run that was stopped no further.
    void fill(const Recipe& recipe, const std::string& layer);
    /// Where later runs are inspected.
    void set_pick(const std::optional<Pick>& pick) { pick_ = pick; }
    void cancel();

    /// Null while nothing is running.
    [[nodiscard]] std::shared_ptr<const Progress> progress() const { return worker_.progress(); }

signals:
    void started();
    void delivered(const Run& run);
    void inspected(const Run& run, const Inspection& inspection);
    void failed(const QString& why);

private:
    struct Request {
        Recipe recipe;
        std::string layer;
        bool afresh;
        std::optional<Pick> pick;
        bool goes_on = true;
    };

    void request(Request request);
    void submit_waiting();
    void work(const Request& request, std::uint64_t ticket, Progress& progress);

    const EngineEntry& entry_;
    std::optional<Pick> pick_;
    std::optional<Request> waiting_;
    QTimer grace_; ///< active while a young run has yet to deliver its picture
    Stopwatch since_figures_;
    std::uint64_t ticket_ = 0; ///< of the newest job; what older ones post is dropped

    // Only jobs touch these.
    std::unique_ptr<Engine> engine_;
    std::optional<Run> latest_;

    Worker worker_; ///< last, so that its job ends before the rest goes
};

} // namespace phasor
