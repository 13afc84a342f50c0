#pragma once

#include "app/runs/sweep.hpp"

namespace phasor::cli {

/// The result in a few lines, for a terminal.
std::string summary(const Result& result);

/// With its remedy as flags.
std::string summary(const Note& note);

/// One line.
std::string summary(const Sweep& sweep, const SweepPoint& point);

/// Its first rows, aligned.
std::string summary(const Table& table);

} // namespace phasor::cli
