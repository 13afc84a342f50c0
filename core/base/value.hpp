#pragma once

#include <string>
#include <variant>

namespace phasor {

/// A number in SI, or a word: a choice, a name, or a path.
using Value = std::variant<double, std::string>;

struct Range {
    double low = 0;
    double high = 0;

    bool operator==(const Range&) const = default;
};

} // namespace phasor
