#include "app/chain.hpp"

#include "app/engines.hpp"
#include "app/repeated_run.hpp"
#include "core/formats/input_identity.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace phasor {
namespace {

Settings settings_of(const Recipe& recipe) {
    return {find_engine(recipe.engine).description.parameters, recipe};
}

class ChainedEngine final : public Engine {
public:
    explicit ChainedEngine(std::unique_ptr<Engine> last) : last_(std::move(last)) {}

    Result run(const Settings& settings, Progress& progress) override {
        require_valid(settings.recipe());
        const Stopwatch watch;
        std::vector<Feed> feeds;
        sources_.resize(settings.recipe().sources.size());
        for (Recipe source : settings.recipe().sources) {
            source.parameters.emplace("backend", settings.text("backend"));
            feeds.push_back(sources_[feeds.size()].feed(source, progress));
        }
        const double upstream = watch.milliseconds();

        Result result = last_->run(settings.fed_by(feeds), progress);
        for (const Feed& feed : feeds) {
            std::ranges::copy_if(feed.result->notes, std::back_inserter(result.notes),
                                 [&](const std::string& note) { return std::ranges::count(result.notes, note) == 0; });
        }
        result.milliseconds.load += feeds.empty() ? 0 : upstream;
        return result;
    }

    bool refine(Result& result, Progress& progress) override { return last_->refine(result, progress); }
    void fill_layer(Result& result, std::string_view name, Progress& progress) override {
        last_->fill_layer(result, name, progress);
    }
    void check(Result& result, Progress& progress) override { last_->check(result, progress); }
    Inspection inspect(const Result& result, const std::optional<Pick>& pick) override {
        return last_->inspect(result, pick);
    }

private:
    class Source {
    public:
        Feed feed(const Recipe& recipe, Progress& progress) {
            Recipe whole = recipe;
            std::vector<InputIdentity> inputs;
            for (const Recipe* step : steps_of(whole)) {
                inputs.emplace_back(settings_of(*step), std::span<const std::string_view>());
            }
            if (!result_ || recipe != recipe_ || inputs != inputs_) {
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

    std::unique_ptr<Engine> last_;
    std::vector<Source> sources_;
};

} // namespace

std::unique_ptr<Engine> with_sources(std::unique_ptr<Engine> engine) {
    return std::make_unique<ChainedEngine>(std::move(engine));
}

std::vector<Recipe*> steps_of(Recipe& recipe) {
    std::vector<Recipe*> steps;
    for (Recipe& source : recipe.sources) {
        std::ranges::copy(steps_of(source), std::back_inserter(steps));
    }
    steps.push_back(&recipe);
    return steps;
}

void require_valid(const Recipe& recipe) {
    const EngineDescription& engine = find_engine(recipe.engine).description;
    const bool is_linked = settings_of(recipe).is_linked();
    if (!is_linked && !recipe.sources.empty()) {
        throw UsageError("a recipe with a source takes no other input");
    }
    if (is_linked && (engine.sources == 0 || recipe.sources.size() != engine.sources)) {
        throw UsageError(engine.sources == 0 ? fmt::format("the engine {} takes no link", engine.name)
                                             : fmt::format("a link to {} needs {} [[source]], and has {}", engine.name,
                                                           engine.sources, recipe.sources.size()));
    }
    for (const Recipe& source : recipe.sources) {
        require_valid(source);
        if (const auto& layers = find_engine(source.engine).description.layers;
            std::ranges::count(layers, source.layer) == 0) {
            throw UsageError(
                fmt::format("a source needs the layer to pass on; {} has {}", source.engine, fmt::join(layers, ", ")));
        }
    }
}

std::vector<std::filesystem::path> files_read(Recipe recipe) {
    std::vector<std::filesystem::path> files;
    for (const Recipe* step : steps_of(recipe)) {
        std::ranges::move(settings_of(*step).files(), std::back_inserter(files));
    }
    return files;
}

Recipe sent_through(const Outlet& outlet, std::vector<Recipe> sources) {
    for (Recipe& source : sources) {
        source.layer = outlet.layer;
    }
    std::string title = sources.front().title;
    return {outlet.engine, std::move(title), std::string(linked_input), outlet.parameters, std::move(sources)};
}

void follow_change(Recipe& follower, Recipe before, Recipe after) {
    const std::vector<Recipe*> olds = steps_of(before);
    const std::vector<Recipe*> news = steps_of(after);
    const auto is_same = [](Recipe step, const Recipe* other) {
        step.layer = other->layer;
        return step == *other;
    };
    const std::vector<Recipe*> steps = steps_of(follower);
    for (std::size_t index = 0; olds.size() == news.size() && index < olds.size(); ++index) {
        // Only the first of two equal sources, or they could never be told apart again.
        const auto match = std::ranges::find_if(steps, [&](const Recipe* step) { return is_same(*step, olds[index]); });
        if (match != steps.end() && olds[index]->parameters != news[index]->parameters) {
            (*match)->parameters = news[index]->parameters;
        }
    }
}

} // namespace phasor
