#pragma once

#include "core/device/ranks.hpp"

#include <cstdint>
#include <memory>
#include <optional>

namespace phasor::cli {

/// The ranks that `mpirun` or `srun` started. Each call first makes sure that all have come to the same one, so that
/// none waits for ever, and throws if another rank has failed.
class Cluster final : public Ranks {
public:
    /// Null for a process that MPI does not join to others.
    /// Call it before CUDA starts, since it gives each rank of a machine a card of its own.
    static std::unique_ptr<Cluster> join();

    Cluster();
    Cluster(const Cluster&) = delete;
    Cluster& operator=(const Cluster&) = delete;
    ~Cluster() override;

    [[nodiscard]] int index() const override { return index_; }
    [[nodiscard]] int count() const override { return count_; }
    std::vector<std::string> exchange(const std::string& mine) override;
    void add_up(std::span<float> numbers) override;
    void add_up(std::span<double> numbers) override;

    struct Failure {
        int status;
        std::string why;
    };

    /// Ends the job on every rank, and returns the first rank's failure, which all of them get.
    Failure fail(const Failure& mine);

private:
    enum class Step : std::uint8_t { exchange, add_up, fail };

    template <class Real>
    void add_up_as(std::span<Real> numbers);
    std::vector<std::string> meet(Step step, const std::string& mine);

    int index_ = 0;
    int count_ = 1;
    std::optional<Failure> failure_;
};

/// For a process that has joined no cluster. Throws if it is one of several tasks that would each run the same job.
void require_working_alone();

} // namespace phasor::cli
