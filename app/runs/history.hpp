#pragma once

#include "core/workbench/result.hpp"

#include <chrono>

namespace phasor {

/// The runs so far. It keeps their recipes and figures, never their images, so going back computes again.
class History {
public:
    using Clock = std::chrono::steady_clock;

    struct Entry {
        int number;
        int parent; ///< the run that it was changed from; 0 for none
        Recipe recipe;
        std::string change;
        Timings milliseconds;
        std::string headline;
        bool pinned = false;
    };

    static constexpr std::size_t most_unpinned = 200;

    /// The steps of one drag, which follow each other within a second, become one entry.
    void record(const Recipe& recipe, const Result& result, Clock::time_point now = Clock::now());

    // Each returns the recipe to run, if there is one.
    std::optional<Recipe> go_to(int number);
    std::optional<Recipe> undo();
    std::optional<Recipe> redo();

    void set_pinned(int number, bool pinned);
    [[nodiscard]] const std::vector<Entry>& entries() const { return entries_; }
    [[nodiscard]] int current() const { return current_; }

private:
    Entry* find(int number);
    void append(const Recipe& recipe, Clock::time_point now);

    std::vector<Entry> entries_;
    int current_ = 0;
    int count_ = 0;
    std::vector<int> undone_;
    std::optional<Clock::time_point> appended_at_; ///< empty once the user has moved through the list
};

} // namespace phasor
