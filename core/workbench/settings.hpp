#pragma once

#include "core/base/shape.hpp"
#include "core/workbench/parameter.hpp"
#include "core/workbench/recipe.hpp"

#include <filesystem>
#include <memory>
#include <optional>
#include <span>

namespace phasor {

using Values = std::map<std::string, Value, std::less<>>;

class Ranks;
struct Result;

/// What a source has made for a linked input.
struct Feed {
    std::shared_ptr<const Result> result;
    std::string layer;

    bool operator==(const Feed&) const = default;
};

/// A recipe checked against an engine's parameters, with defaults filled in.
class Settings {
public:
    /// `parameters` must outlive the settings. Throws UsageError.
    Settings(std::span<const Parameter> parameters, Recipe recipe);

    [[nodiscard]] const Recipe& recipe() const { return recipe_; }

    [[nodiscard]] const std::string& input() const { return recipe_.input; }
    [[nodiscard]] bool is_simulated() const { return recipe_.input == simulated_input; }
    [[nodiscard]] bool is_linked() const { return recipe_.input == linked_input; }
    /// One for each source, once they have run.
    [[nodiscard]] const std::vector<Feed>& feeds() const { return feeds_; }
    [[nodiscard]] Settings fed_by(std::vector<Feed> feeds) const;

    /// Those that share the run, if its engine can be shared. They must outlive the engine.
    [[nodiscard]] Ranks& ranks() const;
    [[nodiscard]] Settings shared_by(Ranks& ranks) const;

    /// Lives as long as the parameters do. Throws a UsageError for an unknown name.
    [[nodiscard]] const Parameter& describe(std::string_view name) const;
    [[nodiscard]] const Value& value(std::string_view name) const;
    [[nodiscard]] double number(std::string_view name) const;
    [[nodiscard]] int integer(std::string_view name) const;
    /// Empty where the value is `automatic` or `unset`.
    [[nodiscard]] std::optional<double> optional_number(std::string_view name) const;
    [[nodiscard]] std::optional<int> optional_integer(std::string_view name) const;
    [[nodiscard]] std::optional<std::string> optional_text(std::string_view name) const;
    /// Empty unless the value is two numbers.
    [[nodiscard]] std::optional<Pixel> pair(std::string_view name) const;
    /// Throws a UsageError that starts with `why`, and lists those of `names` that are `unset`.
    void require_set(std::initializer_list<std::string_view> names, std::string_view why) const;
    [[nodiscard]] const std::string& text(std::string_view name) const;

    /// For an enumeration whose members stand in the order of the parameter's choices.
    template <class Enum>
    [[nodiscard]] Enum choice(std::string_view name) const {
        return static_cast<Enum>(choice_index(name));
    }

    [[nodiscard]] const std::vector<std::string>& choices(std::string_view name) const {
        return describe(name).choices;
    }

    [[nodiscard]] bool applies(const Parameter& parameter) const;
    [[nodiscard]] bool holds(const Condition& condition) const;

    /// The values that apply, in one group or in all.
    [[nodiscard]] Values values(std::optional<std::string_view> group = {}) const;
    /// Parameters that the recipe moves from their default although they do not apply.
    [[nodiscard]] std::vector<const Parameter*> ignored() const;
    /// The input's file, and those that parameters name: of some groups, or of all.
    [[nodiscard]] std::vector<std::filesystem::path> files(std::span<const std::string_view> groups = {}) const;
    [[nodiscard]] bool names_file(std::string_view name) const { return describe(name).names_file(text(name)); }

private:
    [[nodiscard]] std::size_t choice_index(std::string_view name) const;

    std::span<const Parameter> parameters_;
    Recipe recipe_;
    Values values_;
    std::vector<Feed> feeds_;
    Ranks* ranks_ = nullptr;
};

/// Conditions for parameters of the simulator, and of the file readers.
Condition when_simulated();
Condition when_read_from_file();
Condition unless_simulated();

} // namespace phasor
