#pragma once

#include "core/workbench/settings.hpp"

namespace phasor {

/// Equal for settings that give the same input, so that an engine can keep it. A file that has been written since
/// counts as another.
struct InputIdentity {
    std::string input;
    std::vector<Values> parameters;
    std::vector<std::filesystem::file_time_type> modified;
    std::vector<Feed> feeds;

    /// `groups` are those of the parameters that decide the input.
    InputIdentity(const Settings& settings, std::span<const std::string_view> groups);
    bool operator==(const InputIdentity&) const = default;
};

} // namespace phasor
