#include "core/device/vectorised.hpp"

#include "core/base/text.hpp"

#include <cstdlib>

namespace phasor {
namespace {

int widest_allowed_registers() {
#ifdef __x86_64__
    const char* limit = std::getenv("PHASOR_VECTOR_BITS");
    const double bits = parse_number(limit != nullptr ? limit : "").value_or(512);
    if (bits >= 512 && __builtin_cpu_supports("x86-64-v4")) {
        return 64;
    }
    if (bits >= 256 && __builtin_cpu_supports("x86-64-v3")) {
        return 32;
    }
#endif
    return 16;
}

} // namespace

int vector_register_bytes() {
    static const int bytes = widest_allowed_registers();
    return bytes;
}

} // namespace phasor
