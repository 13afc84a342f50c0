// Stands in for mpi.cpp in a build without MPI. Nothing gets past `start`.

#include "app/cli/mpi.hpp"
#include "core/base/error.hpp"

namespace phasor::cli::mpi {

std::string description() {
    return "no MPI";
}

Place start() {
    throw UsageError("Phasor was built without MPI, so each rank would run the whole job. Install Open MPI and build "
                     "again, or set PHASOR_ALONE=1 if each rank has a job of its own");
}

void finish() {}

std::vector<std::string> gather(const std::string& mine) {
    return {mine};
}

void add_up(std::span<float> /*numbers*/) {}

void add_up(std::span<double> /*numbers*/) {}

} // namespace phasor::cli::mpi
