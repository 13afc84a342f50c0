#pragma once

#include "core/base/engine.hpp"
#include "core/sar/focuser.hpp"

#include <functional>

namespace phasor::sar {

/// Makes the focuser for a back end, or throws an Error that says why it cannot.
using FocuserFactory = std::function<std::unique_ptr<Focuser>(Backend)>;

enum class InputKind : std::uint8_t { echoes, focused_image };

std::unique_ptr<Engine> make_engine(FocuserFactory make_focuser, InputKind input);

/// Throws a UsageError that lists the parameters which are missing. The centroid is left at zero.
Radar radar_from(const Settings& settings);

} // namespace phasor::sar
