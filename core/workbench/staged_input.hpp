#pragma once

#include "core/device/parallel.hpp"
#include "core/workbench/engine.hpp"
#include "core/workbench/input_identity.hpp"

#include <functional>

namespace phasor {

/// An engine's input, and the back end that holds it. Both are kept between runs.
template <class Input, class Processor>
class StagedInput {
public:
    explicit StagedInput(Factory<Processor> make) : make_(std::move(make)) {}

    /// Calls `load()` only if the input or a parameter of `groups` has changed, and `upload(processor, input)` only
    /// for a new input or back end. Notes the times and the device in `result`. If loading fails, nothing is lost.
    /// If the card's `upload` throws OutOfMemory, the CPU takes over, with a note.
    /// `work(input)` is a rough guess at one CPU core's nanoseconds.
    template <class Load, class Upload, class Work>
    void prepare(const Settings& settings, std::span<const std::string_view> groups, Result& result, Progress& progress,
                 Load load, Upload upload, Work work) {
        if (InputIdentity identity(settings, groups); identity_ != identity) {
            progress.begin(settings.is_simulated() ? "Simulating" : "Reading");
            const Stopwatch watch;
            auto input = std::make_unique<Input>(load());
            processor_.reset();
            input_ = std::move(input);
            identity_ = std::move(identity);
            result.milliseconds.load += watch.milliseconds();
        }
        if (const auto backend = settings.choice<Backend>("backend");
            !processor_ || backend != backend_ || processor_->has_failed()) {
            progress.begin("Uploading");
            const Stopwatch watch;
            processor_.reset();
            constexpr double starting_a_gpu = 2.5e8;
            const bool is_small = work(*input_) < starting_a_gpu * std::sqrt(thread_count());
            processor_ = holding_input(backend == Backend::automatic && is_small ? Backend::nearest : backend, upload);
            backend_ = backend;
            result.milliseconds.upload += watch.milliseconds();
        }
        result.parameters["backend"] = result.backend = processor_->name();
        result.device = processor_->description();
        result.add_notes(notes_);
    }

    /// The next `prepare` loads again.
    void mark_spent() { identity_.reset(); }

    [[nodiscard]] Input& input() const { return *input_; }
    [[nodiscard]] Processor& processor() const { return *processor_; }
    [[nodiscard]] const Factory<Processor>& factory() const { return make_; }

private:
    template <class Upload>
    std::unique_ptr<Processor> holding_input(Backend backend, Upload upload) {
        notes_.clear();
        auto processor = make_(backend);
        try {
            upload(*processor, *input_);
        } catch (const OutOfMemory& error) {
            if (processor->is_host()) {
                throw;
            }
            notes_ = {std::string("this runs on the CPU, as it does not fit the card: ") + error.what()};
            processor = make_(Backend::cpu);
            upload(*processor, *input_);
        }
        return processor;
    }

    Factory<Processor> make_;
    std::optional<InputIdentity> identity_;
    std::unique_ptr<Input> input_;
    std::unique_ptr<Processor> processor_; ///< reads `input_`
    Backend backend_ = Backend::automatic;
    std::vector<std::string> notes_;
};

} // namespace phasor
