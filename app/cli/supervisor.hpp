#pragma once

#include "core/workbench/worker.hpp"

namespace phasor::cli {

/// From now on, a first Ctrl-C or SIGTERM cancels the job under way, and a second ends the program at once.
/// A terminal that closes cancels it too.
void catch_interrupts();

bool was_interrupted();

/// Runs a job on the worker, showing its progress on a terminal. Rethrows what the job throws.
void supervise(const Worker::Job& job);

} // namespace phasor::cli
