#pragma once

#include <optional>
#include <string_view>

namespace phasor::radio {

/// The janskys in "Jy", "JY", "mJy", "MJy" and the like; empty for another unit. Throws for "MJY", which may be either.
std::optional<double> janskys_in(std::string_view unit);

} // namespace phasor::radio
