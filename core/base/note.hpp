#pragma once

#include <map>
#include <string>

namespace phasor {

/// New values of parameters, as a user would type them.
using Remedy = std::map<std::string, std::string, std::less<>>;

/// What the user should know about a result, such as data left out or a parameter that the data contradicts.
struct Note {
    Note(std::string words, Remedy changes = {}) : text(std::move(words)), remedy(std::move(changes)) {}

    std::string text;
    Remedy remedy; ///< what would probably mend it. Each program offers it in its own way, so `text` does not

    bool operator==(const Note&) const = default;
};

} // namespace phasor
