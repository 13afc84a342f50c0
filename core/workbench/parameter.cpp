#include "core/workbench/parameter.hpp"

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
    const double whole = parameter.kind == Parameter::Kind::square ? std::sqrt(value)
                         : parameter.kind == Parameter::Kind::odd  ? (value + 1) / 2
                                                                   : value;
    return parameter.kind == Parameter::Kind::quantity || whole == std::rint(whole);
}

double parse_allowed_number(const Parameter& parameter, std::string_view text) {
    double value = 0;
    try {
        // With colons, an angle that runs round a whole turn from zero is a right ascension.
        const auto parts = parameter.dimension == Dimension::angle ? parse_sexagesimal(text) : std::nullopt;
        const bool in_hours = text.find('h') != std::string_view::npos ||
                              (text.find(':') != std::string_view::npos && parameter.allowed == Range{0, 360 * degree});
        value = parts ? *parts * (in_hours ? 15 : 1) * degree : parse_quantity(text, parameter.dimension);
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
    if (kind == Kind::choice) {
        std::erase(word, ' ');
    }
    if ((word == initial && (word == automatic || word == unset)) || std::ranges::count(choices, word) > 0) {
        return word;
    }
    if (const std::vector<std::string_view> parts = list_items(text);
        kind == Kind::pixel || (kind == Kind::pair && parts.size() > 1)) {
        if (parts.size() != 2) {
            throw UsageError(fmt::format("{}: '{}' is not allowed; give {}", name, text, allowed_values()));
        }
        return fmt::format("{:.0f},{:.0f}", parse_allowed_number(*this, parts[0]),
                           parse_allowed_number(*this, parts[1]));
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
        return fmt::format("{}{}", kind == Kind::pixel ? "ROW,COLUMN, counted from 0" : "text", or_automatic);
    }
    const std::string_view number = kind == Kind::square ? "a square number from "
                                    : kind == Kind::odd  ? "an odd number from "
                                                         : "a whole number from ";
    return fmt::format("{}{} to {}{}{}", kind == Kind::quantity ? "" : number, format(allowed.low),
                       format(allowed.high), kind == Kind::pair ? ", or two as ROWS,COLUMNS" : "", or_automatic);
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

Parameter number_parameter(std::string name, std::string label, std::string initial, Range allowed, Range slider,
                           std::string help, std::vector<Condition> applies_when) {
    return {.name = std::move(name),
            .label = std::move(label),
            .initial = std::move(initial),
            .allowed = allowed,
            .slider = slider,
            .applies_when = std::move(applies_when),
            .help = std::move(help)};
}

Parameter count_parameter(std::string name, std::string label, std::string initial, Range allowed, Range slider,
                          std::string help, std::vector<Condition> applies_when) {
    Parameter count = number_parameter(std::move(name), std::move(label), std::move(initial), allowed, slider,
                                       std::move(help), std::move(applies_when));
    count.kind = Parameter::Kind::integer;
    return count;
}

Parameter choice_parameter(std::string name, std::string label, std::vector<std::string> choices, std::string help,
                           std::vector<Condition> applies_when) {
    return {.name = std::move(name),
            .label = std::move(label),
            .kind = Parameter::Kind::choice,
            .initial = choices.front(),
            .choices = std::move(choices),
            .applies_when = std::move(applies_when),
            .help = std::move(help)};
}

Parameter measured_parameter(std::string name, std::string label, Dimension dimension, Range allowed,
                             std::string help) {
    return {.name = std::move(name),
            .label = std::move(label),
            .dimension = dimension,
            .initial = std::string(unset),
            .allowed = allowed,
            .slider = {0.5, 2},
            .relative_slider = true,
            .help = std::move(help)};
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
