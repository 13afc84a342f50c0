#include "app/cli/mpi.hpp"

#include <fmt/format.h>
#include <mpi.h>

#include <numeric>
#include <thread>

namespace phasor::cli::mpi {
namespace {

Place place() {
    Place found{};
    MPI_Comm_rank(MPI_COMM_WORLD, &found.rank);
    MPI_Comm_size(MPI_COMM_WORLD, &found.ranks);
    return found;
}

/// MPI's own waiting spins, on a core that another rank could use.
void wait_for(MPI_Request& request) {
    for (int done = 0; MPI_Test(&request, &done, MPI_STATUS_IGNORE) == MPI_SUCCESS && done == 0;) {
        std::this_thread::sleep_for(std::chrono::microseconds(50));
    }
}

/// On one rank, and then passed on.
template <class Real>
void add_up_as(std::span<Real> numbers, MPI_Datatype type) {
    constexpr std::size_t most = 1 << 24;
    for (std::size_t first = 0; first < numbers.size(); first += most) {
        const auto size = static_cast<int>(std::min(most, numbers.size() - first));
        Real* part = &numbers[first];
        MPI_Reduce(place().rank == 0 ? MPI_IN_PLACE : part, part, size, type, MPI_SUM, 0, MPI_COMM_WORLD);
        MPI_Bcast(part, size, type, 0, MPI_COMM_WORLD);
    }
}

} // namespace

std::string description() {
    return fmt::format("Open MPI {}.{}", OMPI_MAJOR_VERSION, OMPI_MINOR_VERSION);
}

Place start() {
    int provided = 0;
    MPI_Init_thread(nullptr, nullptr, MPI_THREAD_SERIALIZED, &provided);
    return place();
}

void finish() {
    MPI_Finalize();
}

std::vector<std::string> gather(const std::string& mine) {
    const auto size = static_cast<int>(mine.size());
    std::vector<int> sizes(place().ranks);
    MPI_Request request{};
    MPI_Iallgather(&size, 1, MPI_INT, sizes.data(), 1, MPI_INT, MPI_COMM_WORLD, &request);
    wait_for(request);
    std::vector<int> starts(sizes.size());
    std::exclusive_scan(sizes.begin(), sizes.end(), starts.begin(), 0);
    std::string received(starts.back() + sizes.back(), '\0');
    MPI_Allgatherv(mine.data(), size, MPI_CHAR, received.data(), sizes.data(), starts.data(), MPI_CHAR, MPI_COMM_WORLD);

    std::vector<std::string> all(sizes.size());
    for (std::size_t rank = 0; rank < all.size(); ++rank) {
        all[rank] = received.substr(starts[rank], sizes[rank]);
    }
    return all;
}

void add_up(std::span<float> numbers) {
    add_up_as(numbers, MPI_FLOAT);
}

void add_up(std::span<double> numbers) {
    add_up_as(numbers, MPI_DOUBLE);
}

} // namespace phasor::cli::mpi
