#include "core/base/parameter.hpp"

#include "core/base/error.hpp"
#include "core/base/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace phasor {
namespace {

bool is_allowed(const Parameter& parameter, double value) {
    // Limits are printed in other units than they are kept in, and must read back.
    const double slack = 1e-12 * std::abs(value);
    if (value + slack < parameter.allowed.low || value - slack > parameter.allowed.high) {
        return false;
    }
    const double whole = parameter.kind == Parameter::Kind::square ? std::sqrt(value) : value;
    return parameter.kind == Parameter::Kind::quantity || whole == std::rint(whole);
}

double parse_allowed_number(const Parameter& parameter, std::string_view text) {
    double value = 0;
    try {
        value = parse_quantity(text, parameter.dimension);
    } catch (const UsageError& error) {
        throw UsageError(fmt::format("{}: {}", parameter.name, error.what()));
    }
    if (!is_allowed(parameter, value)) {
        const bool bare_angle = parameter.dimension == Dimension::angle && parse_number(text);
        throw UsageError(fmt::format("{}: '{}' is not allowed{}; give {}", parameter.name, text,
                                     bare_angle ? " (a bare angle is in radians)" : "", parameter.allowed_values()));
    }
    return value;
}

} // namespace

Value Parameter::parse(std::string_view text) const {
    text = trimmed(text);
    std::string word = lower_case(text);
    if ((word == initial && (word == automatic || word == unset)) || std::ranges::count(choices, word) > 0) {
        return word;
    }
    if (is_number()) {
        return parse_allowed_number(*this, text);
    }
    if (kind == Kind::choice || text.empty()) {
        throw UsageError(fmt::format("{}: '{}' is not allowed; give {}", name, text, allowed_values()));
    }
    return std::string(text);
}

std::string Parameter::format(const Value& value) const {
    const auto* number = std::get_if<double>(&value);
    if (number == nullptr) {
        return std::get<std::string>(value);
    }
    return kind == Kind::quantity ? format_quantity(*number, dimension, 6) : fmt::format("{:.0f}", *number);
}

std::string Parameter::allowed_values() const {
    if (!choices.empty()) {
        return fmt::format("{}{}", fmt::join(choices, ", "), kind == Kind::choice_or_file ? ", or a file" : "");
    }
    const std::string_view or_automatic = may_be_automatic() ? ", or auto" : "";
    if (!is_number()) {
        return fmt::format("a name{}", or_automatic);
    }
    const std::string_view number = kind == Kind::square ? "a square number from " : "a whole number from ";
    return fmt::format("{}{} to {}{}", kind == Kind::quantity ? "" : number, format(allowed.low), format(allowed.high),
                       or_automatic);
}

std::string Parameter::conditions() const {
    std::vector<std::string> clauses;
    clauses.reserve(applies_when.size());
    for (const Condition& condition : applies_when) {
        clauses.push_back(fmt::format("{} is {}", condition.parameter, fmt::join(condition.values, " or ")));
    }
    return fmt::to_string(fmt::join(clauses, ", and "));
}

bool Parameter::names_file(std::string_view text) const {
    return kind == Kind::choice_or_file && std::ranges::count(choices, lower_case(trimmed(text))) == 0;
}

std::vector<Parameter> in_groups(std::vector<ParameterGroup> groups) {
    std::vector<Parameter> all;
    for (ParameterGroup& group : groups) {
        for (Parameter& parameter : group.parameters) {
            parameter.group = group.name;
            if (group.condition) {
                parameter.applies_when.push_back(*group.condition);
            }
            all.push_back(std::move(parameter));
        }
    }
    return all;
}

} // namespace phasor
