#pragma once

#include "core/base/units.hpp"
#include "core/base/value.hpp"

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace phasor {

/// The value that leaves a parameter to the engine.
inline constexpr std::string_view automatic = "auto";
/// The default of a number that has none.
inline constexpr std::string_view unset = "unset";

/// Holds while `parameter` has one of `values`. The name "input" stands for the kind of input.
struct Condition {
    std::string parameter;
    std::vector<std::string> values;
};

/// The one description of a parameter, from which come the form, the flags, recipe checking and the manual.
struct Parameter {
    enum class Kind : std::uint8_t {
        quantity,
        integer,
        pair, ///< a whole number, or one for rows and one for columns
        odd,
        square, ///< 1, 4, 9, ...
        choice,
        text,
        pixel, ///< ROW,COLUMN
        choice_or_file
    };

    std::string name;
    std::string label;
    std::string group;
    Kind kind = Kind::quantity;
    Dimension dimension = Dimension::none;
    std::string initial; ///< as a user would type it
    std::string offered; ///< what one click sets, where the default is `unset`
    Range allowed;
    Range slider;                 ///< the part of `allowed` that is worth dragging through
    bool relative_slider = false; ///< `slider` holds factors on the value in use, for what depends on the data
    std::vector<std::string> choices;
    std::vector<Condition> applies_when;
    std::string help;

    [[nodiscard]] bool is_number() const { return kind <= Kind::square; }
    [[nodiscard]] bool may_be_automatic() const { return initial == automatic; }

    /// Throws a UsageError that names the parameter and what it allows.
    [[nodiscard]] Value parse(std::string_view text) const;
    [[nodiscard]] std::string format(const Value& value) const;
    [[nodiscard]] std::string allowed_values() const;
    /// `applies_when`, in words.
    [[nodiscard]] std::string conditions() const;
    /// Whether `text` stands for a file rather than for one of the choices.
    [[nodiscard]] bool names_file(std::string_view text) const;
};

Parameter number_parameter(std::string name, std::string label, std::string initial, Range allowed, Range slider,
                           std::string help, std::vector<Condition> applies_when = {});

Parameter count_parameter(std::string name, std::string label, std::string initial, Range allowed, Range slider,
                          std::string help, std::vector<Condition> applies_when = {});

/// The first choice is the default.
Parameter choice_parameter(std::string name, std::string label, std::vector<std::string> choices, std::string help,
                           std::vector<Condition> applies_when = {});

/// A number that has no default and may be anything near the one in use, such as a radar's carrier.
Parameter measured_parameter(std::string name, std::string label, Dimension dimension, Range allowed, std::string help);

struct ParameterGroup {
    std::string_view name;
    std::vector<Parameter> parameters;
    std::optional<Condition> condition; ///< for all of them
};

std::vector<Parameter> in_groups(std::vector<ParameterGroup> groups);

} // namespace phasor
