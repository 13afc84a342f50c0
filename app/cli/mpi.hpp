#pragma once

// The few things that Phasor asks of MPI. All ranks must make the same calls.

#include <span>
#include <string>
#include <vector>

namespace phasor::cli::mpi {

/// Such as "Open MPI 4.1".
std::string description();

struct Place {
    int rank;
    int ranks;
};

/// Throws a UsageError in a build without MPI.
Place start();
void finish();

/// What each rank gave, in their order.
std::vector<std::string> gather(const std::string& mine);

// Every rank gets the same bits, so that all decide alike.
void add_up(std::span<float> numbers);
void add_up(std::span<double> numbers);

} // namespace phasor::cli::mpi
