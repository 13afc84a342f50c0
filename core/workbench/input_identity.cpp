#include "core/workbench/input_identity.hpp"

#include "core/formats/arrays/input_files.hpp"

namespace phasor {

InputIdentity::InputIdentity(const Settings& settings, std::span<const std::string_view> groups)
    : input(settings.input()), feeds(settings.feeds()) {
    for (const std::string_view group : groups) {
        parameters.push_back(settings.values(group));
    }
    std::error_code unreadable; // the reader will say why
    for (const std::filesystem::path& path : settings.files(groups)) {
        for (const std::filesystem::path& file : evident_files_of(path)) {
            modified.push_back(std::filesystem::last_write_time(file, unreadable));
        }
    }
}

} // namespace phasor
