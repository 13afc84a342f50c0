#pragma once

#include "core/base/engine.hpp"
#include "core/sar/focuser.hpp"

#include <functional>

namespace phasor::sar {

using FocuserFactory = std::function<std::unique_ptr<Focuser>(Backend)>;

std::unique_ptr<Engine> make_focus_engine(FocuserFactory make_focuser);
std::unique_ptr<Engine> make_targets_engine(FocuserFactory make_focuser);

} // namespace phasor::sar
