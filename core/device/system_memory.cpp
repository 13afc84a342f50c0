#include "core/device/system_memory.hpp"

#include "core/device/parallel.hpp"

#include <malloc.h>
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

std::size_t limit_on(decltype(RLIMIT_AS) resource) {
    rlimit limit{};
    return getrlimit(resource, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY ? limit.rlim_cur : unlimited;
}

std::size_t own_bytes(std::string_view key) {
    return stated_bytes("/proc/self/status", key).value_or(0);
}

std::size_t less(std::size_t bytes, std::size_t taken) {
    return bytes - std::min(bytes, taken);
}

/// What `ulimit -v` leaves for data. Libraries and scratch files take addresses too, and they come and go.
std::size_t addresses_for_data() {
    constexpr std::size_t stack = 4 << 20;
    const std::size_t limit = limit_on(RLIMIT_AS);
    if (limit == unlimited) {
        return unlimited;
    }
    return less(limit, less(own_bytes("VmSize:"), own_bytes("VmData:")) + stack * thread_count());
}

/// A heap for each thread would reserve 64 MiB of addresses, so under a limit they share one. This must be settled
/// before the first thread starts.
[[maybe_unused]] const bool threads_share_a_heap = limit_on(RLIMIT_AS) != unlimited && mallopt(M_ARENA_MAX, 1) == 1;

} // namespace

std::size_t control_group_quota(const std::string& membership, const std::string& root) {
    std::size_t least = unlimited;
    std::ifstream groups(membership);
    for (std::string line; std::getline(groups, line);) {
        const bool is_unified = line.starts_with("0::");
        if (!is_unified && line.find(":memory:") == std::string::npos) {
            continue;
        }
        std::filesystem::path folder = is_unified ? root : root + "/memory";
        for (const auto& name : std::filesystem::path("." + line.substr(line.find(":/") + 1))) {
            folder /= name;
            // Past memory.high a job is not killed, but it is slowed almost to a halt.
            for (const char* file : {"memory.max", "memory.high", "memory.limit_in_bytes"}) {
                if (std::size_t bytes = 0; std::ifstream(folder / file) >> bytes) {
                    least = std::min(least, bytes);
                }
            }
        }
    }
    return least;
}

std::size_t unused_system_memory() {
    // sysconf leaves out the page cache, which the kernel gives up on demand.
    return stated_bytes("/proc/meminfo", "MemAvailable:").value_or(unlimited / 2);
}

std::size_t process_memory_quota() {
    static const std::size_t libraries = own_bytes("VmData:");
    static const std::size_t for_group = control_group_quota("/proc/self/cgroup", "/sys/fs/cgroup");
    return std::min(less(std::min(limit_on(RLIMIT_DATA), addresses_for_data()), libraries), for_group);
}

} // namespace phasor
