#include "core/base/buffer.hpp"

#include "core/base/error.hpp"
#include "core/base/units.hpp"

#include <fmt/format.h>

namespace phasor {

void require_memory(double needed, std::size_t free, std::string_view what) {
    if (needed > static_cast<double>(free)) {
        throw Error(fmt::format("{} needs {} of memory, but {} is free", what,
                                format_quantity(needed, Dimension::bytes, 3),
                                format_quantity(static_cast<double>(free), Dimension::bytes, 3)));
    }
}

} // namespace phasor
