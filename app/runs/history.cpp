#include "app/runs/history.hpp"

#include "app/runs/chain.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <utility>

namespace phasor {
namespace {

/// With those of its sources, whose names start with the engine's, and then with their place if there are two.
Values all_parameters(const Recipe& recipe) {
    Values all(recipe.parameters.begin(), recipe.parameters.end());
    for (int place = 1; const Recipe& source : recipe.sources) {
        const std::string step =
            recipe.sources.size() > 1 ? fmt::format("{} {}", source.engine, place++) : source.engine;
        for (const auto& [name, value] : all_parameters(source)) {
            all[fmt::format("{}: {}", step, name)] = value;
        }
    }
    return all;
}

std::set<std::string> changed_names(const Recipe& before, const Recipe& after) {
    std::vector<std::pair<std::string, Value>> different;
    std::ranges::set_symmetric_difference(all_parameters(before), all_parameters(after), std::back_inserter(different));
    std::set<std::string> names;
    for (const auto& [name, text] : different) {
        names.insert(name);
    }
    return names;
}

std::string describe_change(const History::Entry* before, const Recipe& after) {
    if (before == nullptr || !has_same_input(before->recipe, after)) {
        return after.title;
    }
    const Values values = all_parameters(after);
    std::vector<std::string> changes;
    for (const std::string& name : changed_names(before->recipe, after)) {
        changes.push_back(name + " " + (values.contains(name) ? std::get<std::string>(values.at(name)) : "default"));
    }
    return fmt::to_string(fmt::join(changes, ", "));
}

} // namespace

History::Entry* History::find(int number) {
    const auto found = std::ranges::find(entries_, number, &Entry::number);
    return found == entries_.end() ? nullptr : &*found;
}

void History::record(const Recipe& recipe, const Result& result, Clock::time_point now) {
    if (const Entry* latest = find(current_); latest == nullptr || latest->recipe != recipe) {
        append(recipe, now);
    }
    Entry& entry = *find(current_);
    entry.milliseconds = result.milliseconds;
    entry.headline = result.headline.empty() ? entry.headline : result.headline;
}

void History::append(const Recipe& recipe, Clock::time_point now) {
    const Entry* latest = find(current_);
    const Entry* parent = latest != nullptr ? find(latest->parent) : nullptr;
    if (parent != nullptr && !latest->pinned && appended_at_ && now - *appended_at_ < std::chrono::seconds(1) &&
        has_same_input(parent->recipe, recipe) && changed_names(parent->recipe, recipe).size() == 1 &&
        changed_names(parent->recipe, recipe) == changed_names(parent->recipe, latest->recipe)) {
        current_ = parent->number;
        entries_.pop_back();
        --count_;
    }
    entries_.push_back({++count_, current_, recipe, describe_change(find(current_), recipe)});
    current_ = count_;
    appended_at_ = now;
    undone_.clear();
    if (std::cmp_greater(std::ranges::count(entries_, false, &Entry::pinned), most_unpinned)) {
        entries_.erase(std::ranges::find(entries_, false, &Entry::pinned));
    }
}

std::optional<Recipe> History::go_to(int number) {
    const Entry* entry = find(number);
    if (entry == nullptr) {
        return std::nullopt;
    }
    current_ = number;
    appended_at_.reset();
    return entry->recipe;
}

std::optional<Recipe> History::undo() {
    const Entry* entry = find(current_);
    auto recipe = entry != nullptr ? go_to(entry->parent) : std::nullopt;
    if (recipe) {
        undone_.push_back(entry->number);
    }
    return recipe;
}

std::optional<Recipe> History::redo() {
    if (undone_.empty()) {
        return std::nullopt;
    }
    const int number = undone_.back();
    undone_.pop_back();
    return go_to(number);
}

void History::set_pinned(int number, bool pinned) {
    if (Entry* entry = find(number)) {
        entry->pinned = pinned;
    }
}

} // namespace phasor
