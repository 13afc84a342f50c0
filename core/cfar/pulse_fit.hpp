#pragma once

#include "core/cfar/pulse.hpp"
#include "core/cfar/survey.hpp"

namespace phasor::cfar {

/// `given`, with the sign of its slope and the centre of its band changed where the clearest echo plainly says so.
Pulse fit_pulse(const Survey& survey, const Pulse& given);

} // namespace phasor::cfar
