#include "core/device/scratch.hpp"

#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "core/base/units.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/mman.h>
#include <unistd.h>

#include <condition_variable>
#include <filesystem>
#include <map>
#include <mutex>
#include <thread>

namespace phasor {
namespace {

std::string scratch_folder() {
    const char* named = std::getenv("TMPDIR");
    return named != nullptr && *named != '\0' ? named : "/var/tmp"; // /tmp is often in memory itself
}

/// The system would keep the pages that were touched among the program's own, where they count against a job's quota.
/// Unmapped, they stay in its file cache for as long as it has room.
void keep_unmapping(const std::stop_token& stop, void* memory, std::size_t bytes) {
    std::mutex mutex;
    std::condition_variable_any never;
    for (std::unique_lock lock(mutex); !stop.stop_requested();) {
        madvise(memory, bytes, MADV_DONTNEED);
        never.wait_for(lock, stop, std::chrono::milliseconds(10), [] { return false; });
    }
}

std::mutex mappings_mutex;
std::map<const void*, const void*> mappings; ///< their starts, by their ends

class Mapping {
public:
    explicit Mapping(std::size_t bytes) : bytes_(bytes) {
        std::string name = scratch_folder() + "/phasor-XXXXXX";
        const int file = mkostemp(name.data(), O_CLOEXEC);
        int failure = errno;
        if (file >= 0) {
            unlink(name.c_str());
            failure = posix_fallocate(file, 0, static_cast<off_t>(bytes)); // now, since a full disk later is a crash
            memory_ = failure == 0 ? mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0) : MAP_FAILED;
            failure = failure == 0 ? errno : failure;
            close(file);
        }
        if (memory_ == MAP_FAILED && failure == ENOMEM) {
            throw OutOfMemory(fmt::format("{} of data does not fit in the address space; raise ulimit -v",
                                          format_bytes(static_cast<double>(bytes))));
        }
        if (memory_ == MAP_FAILED) {
            throw OutOfMemory(
                fmt::format("{} of data does not fit in memory, nor in {} ({}); set TMPDIR to a folder with room",
                            format_bytes(static_cast<double>(bytes)), scratch_folder(),
                            lower_case(std::generic_category().message(failure))));
        }
        if (MemoryLimit::current().is_for_host) {
            unmapper_ = std::jthread(keep_unmapping, memory_, bytes);
        }
        const std::scoped_lock lock(mappings_mutex);
        mappings[end()] = memory_;
    }

    Mapping(const Mapping&) = delete;
    Mapping& operator=(const Mapping&) = delete;

    ~Mapping() {
        unmapper_ = {};
        const std::scoped_lock lock(mappings_mutex);
        mappings.erase(end());
        munmap(memory_, bytes_);
    }

    [[nodiscard]] void* memory() const { return memory_; }

private:
    [[nodiscard]] const void* end() const { return static_cast<const std::byte*>(memory_) + bytes_; }

    std::size_t bytes_;
    void* memory_ = MAP_FAILED;
    std::jthread unmapper_;
};

void require_disk(double bytes, std::string_view what) {
    std::error_code unknown; // making the file will say why
    const auto free = static_cast<double>(std::filesystem::space(scratch_folder(), unknown).available);
    if (bytes > 0.9 * free) { // others need the disk too
        throw OutOfMemory(
            fmt::format("{} needs {} of memory, or of disk in {}, where {} is free; TMPDIR can name another folder",
                        what, format_bytes(bytes), scratch_folder(), format_bytes(free)));
    }
}

} // namespace

bool suits_host_memory(double bytes) {
    constexpr double not_worth_asking = 16 << 20;
    return (bytes < not_worth_asking && !MemoryLimit::current().is_for_host) ||
           2 * bytes <= static_cast<double>(free_bytes<Cpu>());
}

void require_host_room(double bytes, std::string_view what) {
    if (!suits_host_memory(bytes)) {
        require_disk(bytes, what);
    }
}

std::shared_ptr<void> scratch_memory(std::size_t bytes) {
    require_disk(static_cast<double>(bytes), "holding the data");
    const auto mapping = std::make_shared<Mapping>(bytes);
    return {mapping, mapping->memory()};
}

bool is_on_disk(const void* address) {
    const std::scoped_lock lock(mappings_mutex);
    const auto next = mappings.upper_bound(address);
    return next != mappings.end() && !std::less()(address, next->second);
}

} // namespace phasor
