#include "app/cli/cluster.hpp"

#include "app/cli/mpi.hpp"
#include "core/base/error.hpp"
#include "core/base/text.hpp"

#include <fmt/format.h>

#include <filesystem>
#include <sstream>

namespace phasor::cli {
namespace {

/// As CUDA_VISIBLE_DEVICES names them.
std::vector<std::string> visible_cards() {
    std::vector<std::string> cards;
    if (const char* listed = std::getenv("CUDA_VISIBLE_DEVICES")) {
        std::istringstream names(listed);
        for (std::string name; std::getline(names, name, ',');) {
            cards.push_back(name);
        }
        return cards;
    }
    for (const auto& entry : std::filesystem::directory_iterator("/dev")) {
        if (const std::string name = entry.path().filename();
            name.starts_with("nvidia") && parse_number(name.substr(6))) {
            cards.push_back(std::to_string(cards.size()));
        }
    }
    return cards;
}

std::optional<int> number_in(const char* variable) {
    const char* text = std::getenv(variable);
    const auto number = text != nullptr ? parse_number(text) : std::nullopt;
    return number ? std::optional(static_cast<int>(*number)) : std::nullopt;
}

/// By `srun`, or by the launcher of another MPI. A batch script is task 0 and has no step, whatever its SLURM_NTASKS.
bool is_one_of_several_tasks() {
    return number_in("SLURM_STEP_NUM_TASKS").value_or(1) > 1 || number_in("SLURM_PROCID").value_or(0) > 0 ||
           number_in("PMI_SIZE").value_or(1) > 1;
}

/// This rank's number among those on its machine. Empty for a process that MPI does not join to others.
std::optional<int> local_rank() {
    if (number_in("PHASOR_ALONE") == 1) {
        return std::nullopt;
    }
    if (const auto place = number_in("OMPI_COMM_WORLD_LOCAL_RANK")) {
        return place;
    }
    if (!is_one_of_several_tasks() || !number_in("PMIX_RANK")) {
        return std::nullopt;
    }
    return number_in("SLURM_LOCALID").value_or(0);
}

} // namespace

std::unique_ptr<Cluster> Cluster::join() {
    const std::optional<int> place = local_rank();
    if (!place) {
        return nullptr;
    }
    if (const std::vector<std::string> cards = visible_cards(); !cards.empty()) {
        setenv("CUDA_VISIBLE_DEVICES", cards[*place % cards.size()].c_str(), 1);
    }
    return std::make_unique<Cluster>();
}

void require_working_alone() {
    if (number_in("PHASOR_ALONE") != 1 && is_one_of_several_tasks()) {
        throw UsageError("this is one of several tasks that cannot reach each other, so each would run the whole job. "
                         "To share it, use srun --mpi=pmix or Open MPI's mpirun. If each task has a job of its own, "
                         "set PHASOR_ALONE=1");
    }
}

Cluster::Cluster() {
    const mpi::Place place = mpi::start();
    index_ = place.rank;
    count_ = place.ranks;
}

Cluster::~Cluster() {
    mpi::finish();
}

/// Each rank's message starts with the step that it has come to.
std::vector<std::string> Cluster::meet(Step step, const std::string& mine) {
    if (failure_) {
        throw Error(failure_->why);
    }
    const std::vector<std::string> messages = mpi::gather(static_cast<char>(step) + mine);
    std::vector<std::string> all;
    bool is_in_step = true;
    for (int rank = 0; rank < count_; ++rank) {
        const std::string& text = all.emplace_back(messages[rank].substr(1));
        const auto theirs = static_cast<Step>(messages[rank].front());
        if (theirs == Step::fail && !failure_) {
            failure_ = {text.front(), fmt::format("rank {}: {}", rank, text.substr(1))};
        }
        is_in_step = is_in_step && theirs == step && (step != Step::add_up || text == mine);
    }
    if (!failure_ && !is_in_step) {
        failure_ = {1, "the ranks have gone different ways; give all the same command, data and kind of back end"};
    }
    if (failure_) {
        throw Error(failure_->why);
    }
    return all;
}

std::vector<std::string> Cluster::exchange(const std::string& mine) {
    return meet(Step::exchange, mine);
}

template <class Real>
void Cluster::add_up_as(std::span<Real> numbers) {
    meet(Step::add_up, fmt::format("{} of {}", numbers.size(), sizeof(Real)));
    mpi::add_up(numbers);
}

void Cluster::add_up(std::span<float> numbers) {
    add_up_as(numbers);
}

void Cluster::add_up(std::span<double> numbers) {
    add_up_as(numbers);
}

Cluster::Failure Cluster::fail(const Failure& mine) {
    try {
        meet(Step::fail, static_cast<char>(mine.status) + mine.why);
    } catch (const Error&) { // NOLINT(bugprone-empty-catch): it is now in failure_
    }
    return failure_.value_or(mine);
}

} // namespace phasor::cli
