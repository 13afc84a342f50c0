#include "app/cli/execution.hpp"

#include "app/cli/summary.hpp"
#include "app/cli/supervisor.hpp"
#include "app/files/outputs.hpp"
#include "app/runs/chain.hpp"
#include "app/runs/engines.hpp"
#include "app/runs/method_table.hpp"
#include "app/runs/repeated_run.hpp"
#include "core/formats/table_file.hpp"
#include "core/workbench/recipe_file.hpp"
#include "core/workbench/report_file.hpp"

#include <QGuiApplication>
#include <fmt/ranges.h>
#include <unistd.h>

#include <clocale>

namespace phasor::cli {
namespace {

std::string layer_for(const Output& output, const Result& result) {
    if (!output.layer.empty()) {
        return output.layer;
    }
    return is_figure(output.path) || result.main_layer.empty() ? result.layers.front().name : result.main_layer;
}

/// One that fails does not cost the others. Returns whether all were written.
bool write_outputs(const Command& command, const Result& result) {
    bool is_whole = true;
    // Figures need Qt's fonts, but no display.
    std::array<std::string, 3> words{"phasor-cli", "-platform", "offscreen"};
    std::array arguments{words[0].data(), words[1].data(), words[2].data()};
    int count = arguments.size();
    std::optional<QGuiApplication> fonts;
    for (const Output& output : command.outputs) {
        if (is_figure(output.path) && !fonts) {
            qputenv("QT_LOGGING_RULES", "default.warning=false"); // of a runtime folder that it never uses
            fonts.emplace(count, arguments.data());
            std::setlocale(LC_NUMERIC, "C");
        }
        try {
            write_output(output.path, result, result.layer(layer_for(output, result)), nullptr, command.figure_side);
            fmt::print("Wrote {}\n", output.path.string());
        } catch (const Error& error) {
            fmt::print(stderr, "phasor-cli: {} is not written: {}\n", output.path.string(), error.what());
            is_whole = false;
        }
    }
    if (!command.report.empty()) {
        write_report(command.report, command.recipe, result);
        fmt::print("Wrote {}\n", command.report.string());
    }
    return is_whole;
}

// These return the exit status.

/// The methods that finished are shown and written even if the comparison is cancelled.
int execute_comparison(const Command& command) {
    Table table;
    try {
        supervise([&](Progress& progress) {
            compare_methods(command.recipe, progress, [&](const Table& grown) { table = grown; });
        });
    } catch (const Cancelled&) {
        if (table.rows.empty()) {
            throw;
        }
        fmt::print(stderr, "Cancelled after {} methods\n", table.rows.size());
    }
    fmt::print("{}", summary(table));
    if (std::ranges::all_of(
            table.rows, [&](const auto& row) { return std::isnan(std::get<double>(row[table.column("cpu_ms")])); })) {
        return 1;
    }
    for (const Output& output : command.outputs) {
        write_csv(output.path, table);
        fmt::print("Wrote {}\n", output.path.string());
    }
    return was_interrupted() ? 1 : 0;
}

/// The points that finished are written even if the sweep is cancelled, on all ranks.
int execute_sweep(const Command& command, Ranks& ranks) {
    const Sweep sweep{command.recipe, command.sweep};
    std::vector<SweepPoint> points;
    try {
        supervise([&](Progress& progress) {
            run_sweep(
                sweep, command.repeat, progress,
                [&](const SweepPoint& point) {
                    points.push_back(point);
                    fmt::print("{}{}", isatty(STDOUT_FILENO) != 0 ? "\r\033[K" : "", summary(sweep, point));
                },
                ranks);
        });
    } catch (const Cancelled&) {
        fmt::print(stderr, "Cancelled after {} of {} points\n", points.size(), sweep.shape().size());
    }
    points = gathered(points, ranks);
    if (const auto stopped = std::ranges::count(ranks.each(int{was_interrupted()}), 1); stopped % ranks.count() != 0) {
        throw Error("a rank was stopped before the others");
    }
    if (ranks.index() > 0) {
        return 0;
    }
    const auto succeeded = static_cast<std::size_t>(std::ranges::count(points, "", &SweepPoint::failure));
    for (const Output& output : succeeded > 0 ? command.outputs : std::vector<Output>()) {
        write_csv(output.path, sweep_table(sweep, points));
        fmt::print("Wrote {}\n", output.path.string());
    }
    return succeeded == sweep.shape().size() ? 0 : 1;
}

int execute_run(const Command& command, Ranks& ranks) {
    constexpr std::uintmax_t large_file = 256 << 20;
    std::error_code no_file;
    const std::uintmax_t bytes = std::filesystem::file_size(command.recipe.input, no_file);
    const Settings settings = settings_of(command.recipe).shared_by(ranks);
    const std::string& backend = settings.text("backend");
    const bool needs_gpu =
        backend == "cuda" || (backend == automatic && (command.repeat > 1 || (!no_file && bytes > large_file)));
    const std::jthread starting = needs_gpu ? start_gpu_early() : std::jthread();

    for (const Parameter* parameter : ranks.index() == 0 ? settings.ignored() : std::vector<const Parameter*>()) {
        fmt::print(stderr, "Note: {} has no effect here; it applies when {}\n", parameter->name,
                   parameter->conditions());
    }
    const std::unique_ptr<Engine> engine = find_engine(command.recipe.engine).make();
    Result result;
    supervise([&](Progress& progress) {
        result = run_repeatedly(*engine, settings, command.repeat, progress);
        for (const Output& output : command.outputs) {
            engine->fill_layer(result, layer_for(output, result), progress);
        }
        engine->check(result, progress);
    });
    ranks.exchange({}); // nothing is written unless every rank got this far
    if (ranks.index() > 0) {
        return 0;
    }
    if (ranks.count() > 1) {
        result.device += fmt::format(", and {} more rank{}", ranks.count() - 1, ranks.count() > 2 ? "s" : "");
    }
    for (const Note& note : result.notes) {
        fmt::print(stderr, "{}", summary(note));
    }
    fmt::print("{}", summary(result));
    return !write_outputs(command, result) ? 1 : result.missed_a_limit ? 3 : 0;
}

int execute_one(const Command& command, Ranks& ranks) {
    if (command.fault) {
        std::rethrow_exception(command.fault);
    }
    if (!command.sweep.empty()) {
        return execute_sweep(command, ranks);
    }
    if (!command.compares_methods && find_engine(command.recipe.engine).description.can_be_shared) {
        return execute_run(command, ranks);
    }
    if (ranks.index() > 0) {
        return 0;
    }
    if (ranks.count() > 1) {
        fmt::print(stderr, "Note: this run cannot be shared, so one rank does it. Ranks share radio images, sweeps and "
                           "lists of inputs\n");
    }
    return command.compares_methods ? execute_comparison(command) : execute_run(command, Ranks::alone());
}

/// Ranks with different data would add it up to one image that looks right.
void require_one_job(const std::vector<Command>& commands, Ranks& ranks) {
    std::string job;
    for (const Command& command : commands) {
        job += command.input + recipe_text(command.recipe);
        for (const Output& output : command.outputs) {
            job += output.layer + output.path.string();
        }
        for (const SweepAxis& axis : command.sweep) {
            job += fmt::format("{}={}", axis.parameter, fmt::join(axis.values, ","));
        }
    }
    if (std::error_code no_file; commands.size() == 1) {
        job += std::to_string(std::filesystem::file_size(commands.front().recipe.input, no_file));
    }
    if (std::ranges::count(ranks.exchange(job), job) != ranks.count()) {
        throw Error("the ranks have different commands or inputs; they share one job, so give all the same");
    }
}

} // namespace

int execute(const std::vector<Command>& commands, Ranks& ranks) {
    require_one_job(commands, ranks);
    if (commands.size() == 1) {
        if (commands.front().sweep.empty() && !commands.front().compares_methods) {
            expect_one_run();
        }
        return execute_one(commands.front(), ranks);
    }
    std::vector<int> statuses;
    for (auto index = static_cast<std::size_t>(ranks.index()); index < commands.size() && !was_interrupted();
         index += ranks.count()) {
        const Command& command = commands[index];
        try {
            fmt::print("{}== {} ==\n", statuses.empty() ? "" : "\n", command.input);
            statuses.push_back(execute_one(command, Ranks::alone()));
        } catch (const std::exception& error) {
            fmt::print(stderr, "phasor-cli: no result for {}: {}\n", command.input, explain(error));
            statuses.push_back(1);
        }
        std::ignore = std::fflush(stdout); // so that the ranks' reports do not run into each other
    }
    return was_interrupted() ? 1 : worst_status(statuses);
}

int worst_status(const std::vector<int>& statuses) {
    return statuses.empty() ? 0 : std::ranges::max(statuses, {}, [](int status) { return status == 1 ? 4 : status; });
}

} // namespace phasor::cli
