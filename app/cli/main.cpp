#include "app/cli/cluster.hpp"
#include "app/cli/execution.hpp"
#include "app/cli/supervisor.hpp"

#include <csignal>
#include <cstdio>

int main(int count, char** arguments) {
    using namespace phasor;
    std::ignore = std::signal(SIGXFSZ, SIG_IGN); // so that a quota on files is an error like a full disk
    std::unique_ptr<cli::Cluster> cluster;
    try {
        cluster = cli::Cluster::join();
        cli::catch_interrupts();
        const std::vector<cli::Command> commands = cli::parse_arguments(count, arguments);
        if (!cluster && !commands.empty()) {
            cli::require_working_alone();
        }
        Ranks& ranks = cluster ? *cluster : Ranks::alone();
        return cli::worst_status(ranks.each(cli::execute(commands, ranks)));
    } catch (const std::exception& error) {
        const cli::Cluster::Failure own{dynamic_cast<const UsageError*>(&error) != nullptr ? 2 : 1, explain(error)};
        const auto [status, why] = cluster ? cluster->fail(own) : own;
        if (!cluster || cluster->index() == 0) {
            std::fprintf(stderr, "phasor-cli: %s\n", why.c_str());
        }
        return status;
    }
}
