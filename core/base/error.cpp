#include "core/base/error.hpp"

#include <new>

namespace phasor {

std::string explain(const std::exception& error) {
    return dynamic_cast<const std::bad_alloc*>(&error) != nullptr
               ? "out of memory; a lower memory-limit makes a job pass through in smaller pieces"
               : error.what();
}

} // namespace phasor
