#include "core/formats/gdal/offline.hpp"

#include "core/base/error.hpp"
#include "core/device/memory.hpp"

#include <seccomp.h>

#include <future>

namespace phasor {

void run_offline(const std::function<void()>& work) {
    std::async(std::launch::async, [&, limit = MemoryLimit::current()] {
        const std::unique_ptr<void, decltype(&seccomp_release)> filter(seccomp_init(SCMP_ACT_ALLOW), seccomp_release);
        if (seccomp_rule_add(filter.get(), SCMP_ACT_ERRNO(EACCES), SCMP_SYS(socket), 0) != 0 ||
            seccomp_load(filter.get()) != 0) {
            throw Error("this system cannot keep GDAL off the network; save the array as NPY or MAT");
        }
        const LimitScope scope(limit);
        work();
    }).get();
}

} // namespace phasor
