#include "core/formats/input_identity.hpp"

namespace phasor {

InputIdentity::InputIdentity(const Settings& settings, std::span<const std::string_view> groups)
    : input(settings.input()), feeds(settings.feeds()) {
    for (const std::string_view group : groups) {
        parameters.push_back(settings.values(group));
    }
    std::error_code unreadable; // the reader will say why
    for (const std::filesystem::path& path : settings.files(groups)) {
        auto& newest = modified.emplace_back(std::filesystem::last_write_time(path, unreadable));
        for (const auto& entry : std::filesystem::directory_iterator(path, unreadable)) {
            newest = std::max(newest, entry.last_write_time(unreadable));
        }
    }
}

} // namespace phasor
