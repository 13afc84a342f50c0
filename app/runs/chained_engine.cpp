#include "app/runs/chained_engine.hpp"

#include "app/runs/chain.hpp"
#include "app/runs/engines.hpp"
#include "app/runs/repeated_run.hpp"
#include "core/device/cpu.hpp"
#include "core/workbench/input_identity.hpp"
#include "gpu/runtime/device.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace phasor {
namespace {

class ChainedEngine final : public Engine {
public:
    explicit ChainedEngine(MakeEngine make) : make_(std::move(make)), last_(make_()) {}

    Result run(const Settings& settings, Progress& progress) override {
        require_valid(settings.recipe());
        const Stopwatch watch;
        std::vector<Feed> feeds;
        sources_.resize(settings.recipe().sources.size());
        for (Recipe source : settings.recipe().sources) {
            source.parameters.emplace("backend", settings.text("backend"));
            if (const auto limit = settings.optional_number("memory-limit")) {
                source.parameters.emplace("memory-limit", fmt::to_string(*limit));
            }
            feeds.push_back(sources_[feeds.size()].feed(source, progress));
        }
        const double upstream = watch.milliseconds();

        adopt_limit(memory_limit_of(settings));
        const LimitScope scope(limit_);
        Result result = last_->run(settings.fed_by(feeds), progress);
        for (const Feed& feed : feeds) {
            for (const Note& note : feed.result->notes) {
                result.add_note(note.text); // its remedy is for the source's parameters
            }
        }
        result.milliseconds.load += feeds.empty() ? 0 : upstream;
        return result;
    }

    bool refine(Result& result, Progress& progress) override {
        const LimitScope scope(limit_);
        return last_->refine(result, progress);
    }
    void fill_layer(Result& result, std::string_view name, Progress& progress) override {
        const LimitScope scope(limit_);
        last_->fill_layer(result, name, progress);
    }
    void check(Result& result, Progress& progress) override {
        const LimitScope scope(limit_);
        last_->check(result, progress);
    }
    Inspection inspect(const Result& result, const std::optional<Pick>& pick) override {
        const LimitScope scope(limit_);
        return last_->inspect(result, pick);
    }

private:
    /// A new limit starts the engine afresh. What was made under the old one is still on screen, and is not counted.
    void adopt_limit(MemoryLimit asked) {
        limit_ = asked;
        if (std::exchange(asked_, asked).value_or(asked) == asked) {
            return;
        }
        last_ = make_();
        if (asked != MemoryLimit()) {
            limit_.bytes += asked.is_for_host ? memory_meter<Cpu>.used() : gpu::bytes_in_use();
        }
    }

    class Source {
    public:
        Feed feed(const Recipe& recipe, Progress& progress) {
            Recipe whole = recipe;
            std::vector<InputIdentity> inputs;
            for (const Recipe* step : steps_of(whole)) {
                inputs.emplace_back(settings_of(*step), std::span<const std::string_view>());
            }
            const bool is_lost = result_ && result_->backend == "cuda" && gpu::why_unavailable();
            if (!result_ || is_lost || recipe != recipe_ || inputs != inputs_) {
                result_.reset();
                engine_ = recipe.engine == recipe_.engine ? std::move(engine_) : find_engine(recipe.engine).make();
                recipe_ = recipe;
                inputs_ = std::move(inputs);
                result_ = std::make_shared<const Result>(computed(progress));
            }
            return {result_, recipe.layer};
        }

    private:
        Result computed(Progress& progress) {
            try {
                Result result = run_repeatedly(*engine_, settings_of(recipe_), 1, progress);
                engine_->fill_layer(result, result.layer(recipe_.layer).name, progress);
                return result;
            } catch (const UsageError& error) {
                throw UsageError(
                    fmt::format("{} step: {}", find_engine(recipe_.engine).description.title, error.what()));
            }
        }

        std::unique_ptr<Engine> engine_;
        Recipe recipe_;
        std::vector<InputIdentity> inputs_;
        std::shared_ptr<const Result> result_;
    };

    MakeEngine make_;
    std::unique_ptr<Engine> last_;
    std::vector<Source> sources_;
    std::optional<MemoryLimit> asked_;
    MemoryLimit limit_; ///< of the latest run
};

} // namespace

std::unique_ptr<Engine> with_sources(MakeEngine make) {
    return std::make_unique<ChainedEngine>(std::move(make));
}

} // namespace phasor
