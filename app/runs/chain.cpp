#include "app/runs/chain.hpp"

#include "app/runs/engines.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

namespace phasor {

Settings settings_of(const Recipe& recipe) {
    return {find_engine(recipe.engine).description.parameters, recipe};
}

bool has_same_input(const Recipe& a, const Recipe& b) {
    return a.engine == b.engine && a.input == b.input && a.title == b.title;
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
    const std::vector<Recipe*> steps = steps_of(follower);
    // The longest chain that they share decides. Of two equal sources, the later is the one that was sent.
    for (std::size_t index = olds.size() == news.size() ? olds.size() : 0; index-- > 0;) {
        Recipe old = *olds[index];
        Recipe changed = *news[index];
        if (old == changed || !has_same_input(old, changed)) {
            continue;
        }
        for (Recipe* step : std::views::reverse(steps)) {
            old.layer = changed.layer = step->layer;
            if (*step == old) {
                *step = std::move(changed);
                return;
            }
        }
    }
}

} // namespace phasor
