#pragma once

#include "core/base/progress.hpp"
#include "core/base/settings.hpp"
#include "core/radio/visibilities.hpp"

namespace phasor::radio {

/// The samples that some settings ask for, read or simulated.
struct Input {
    Visibilities visibilities;
    Values resolved; ///< what `automatic` came to
};

Input load_input(const Settings& settings, Progress& progress);

/// Equal for settings that give the same samples. A file that has been written since counts as another.
struct InputIdentity {
    std::string input;
    std::vector<Values> parameters;
    std::vector<std::filesystem::file_time_type> modified;

    explicit InputIdentity(const Settings& settings);
    bool operator==(const InputIdentity&) const = default;
};

} // namespace phasor::radio
