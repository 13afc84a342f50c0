#pragma once

// Turns parameters into SAR jobs, and their outcomes into layers, metrics and tables.

#include "core/sar/focusing/focuser.hpp"
#include "core/workbench/engine.hpp"

namespace phasor::sar {

std::unique_ptr<Engine> make_focus_engine(Factory<Focuser> make_focuser);
std::unique_ptr<Engine> make_targets_engine(Factory<Focuser> make_focuser);

std::unique_ptr<Engine> make_interferogram_engine(Factory<Focuser> make_focuser);

} // namespace phasor::sar
