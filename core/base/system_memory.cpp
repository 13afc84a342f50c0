#include "core/base/system_memory.hpp"

#include <sys/resource.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <limits>
#include <optional>

namespace phasor {
namespace {

constexpr std::size_t unlimited = std::numeric_limits<std::size_t>::max();

std::optional<std::size_t> stated_bytes(const char* path, std::string_view key) {
    std::ifstream file(path);
    for (std::string word; file >> word && word != key;) {
    }
    std::size_t kibibytes = 0;
    return file >> kibibytes ? std::optional(kibibytes * 1024) : std::nullopt;
}

/// The least along this process's control groups, of either version.
std::size_t group_quota() {
    std::size_t least = unlimited;
    std::ifstream groups("/proc/self/cgroup");
    for (std::string line; std::getline(groups, line);) {
        const bool is_unified = line.starts_with("0::");
        if (!is_unified && line.find(":memory:") == std::string::npos) {
            continue;
        }
        std::filesystem::path folder = is_unified ? "/sys/fs/cgroup" : "/sys/fs/cgroup/memory";
        for (const auto& name : std::filesystem::path("." + line.substr(line.find(":/") + 1))) {
            folder /= name;
            if (std::size_t bytes = 0;
                std::ifstream(folder / (is_unified ? "memory.max" : "memory.limit_in_bytes")) >> bytes) {
                least = std::min(least, bytes);
            }
        }
    }
    return least;
}

} // namespace

std::size_t unused_system_memory() {
    // sysconf leaves out the page cache, which the kernel gives up on demand.
    return stated_bytes("/proc/meminfo", "MemAvailable:").value_or(unlimited / 2);
}

std::size_t process_memory_quota() {
    static const std::size_t quota = [] {
        rlimit data{};
        getrlimit(RLIMIT_DATA, &data);
        const std::size_t libraries = stated_bytes("/proc/self/status", "VmData:").value_or(0);
        return std::min(data.rlim_cur - std::min<std::size_t>(libraries, data.rlim_cur), group_quota());
    }();
    return quota;
}

} // namespace phasor
