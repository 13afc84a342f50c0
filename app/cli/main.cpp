#include "app/chain.hpp"
#include "app/cli/arguments.hpp"
#include "app/cli/summary.hpp"
#include "app/engines.hpp"
#include "app/method_table.hpp"
#include "app/outputs.hpp"
#include "app/repeated_run.hpp"
#include "core/base/worker.hpp"
#include "core/formats/report_file.hpp"
#include "core/formats/table_file.hpp"

#include <QGuiApplication>
#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <clocale>
#include <csignal>

namespace phasor::cli {
namespace {

volatile std::sig_atomic_t interrupted = 0;

/// The first signal cancels the run; a second ends the program at once.
void on_interrupt(int signal) {
    interrupted = 1;
    std::ignore = std::signal(signal, SIG_DFL);
}

/// Runs a job on the worker, showing its progress on a terminal. Rethrows what the job throws.
void supervise(const Worker::Job& job) {
    std::exception_ptr failure = std::make_exception_ptr(Cancelled());
    Worker worker;
    worker.submit([&](Progress& progress) {
        try {
            job(progress);
            failure = nullptr;
        } catch (...) {
            failure = std::current_exception();
        }
    });
    const auto show = [on_terminal = isatty(STDERR_FILENO) != 0](std::string_view text) {
        if (on_terminal) {
            fmt::print(stderr, "\r\033[K{}", text);
        }
    };
    while (!worker.wait_until_idle(std::chrono::milliseconds(100))) {
        if (interrupted != 0) {
            worker.cancel();
        }
        if (const auto progress = worker.progress()) {
            show(fmt::format("{} {:3.0f}%  (Ctrl-C cancels)", progress->activity(), 100 * progress->fraction()));
        }
    }
    show("");
    if (failure || interrupted != 0) {
        std::rethrow_exception(failure ? failure : std::make_exception_ptr(Cancelled()));
    }
}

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
    return interrupted != 0 ? 1 : 0;
}

/// The points that finished are written even if the sweep is cancelled.
int execute_sweep(const Command& command) {
    const Sweep sweep{command.recipe, command.sweep};
    std::vector<SweepPoint> points;
    try {
        supervise([&](Progress& progress) {
            run_sweep(sweep, command.repeat, progress, [&](const SweepPoint& point) {
                points.push_back(point);
                fmt::print("{}{}", isatty(STDOUT_FILENO) != 0 ? "\r\033[K" : "", summary(sweep, point));
            });
        });
    } catch (const Cancelled&) {
        fmt::print(stderr, "Cancelled after {} of {} points\n", points.size(), sweep.shape().size());
    }
    const auto succeeded = static_cast<std::size_t>(std::ranges::count(points, "", &SweepPoint::failure));
    for (const Output& output : succeeded > 0 ? command.outputs : std::vector<Output>()) {
        write_csv(output.path, sweep_table(sweep, points));
        fmt::print("Wrote {}\n", output.path.string());
    }
    return succeeded == sweep.shape().size() ? 0 : 1;
}

int execute(const Command& command) {
    constexpr std::uintmax_t large_file = 256 << 20;
    std::error_code no_file;
    const std::uintmax_t bytes = std::filesystem::file_size(command.recipe.input, no_file);
    const Settings settings = settings_of(command.recipe);
    const std::string& backend = settings.text("backend");
    const bool needs_gpu =
        backend == "cuda" || (backend == automatic && (command.repeat > 1 || (!no_file && bytes > large_file)));
    expect_one_run();
    const std::jthread starting = needs_gpu ? start_gpu_early() : std::jthread();

    for (const Parameter* parameter : settings.ignored()) {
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
    for (const std::string& note : result.notes) {
        fmt::print(stderr, "Note: {}\n", note);
    }
    fmt::print("{}", summary(result));
    return !write_outputs(command, result) ? 1 : result.missed_a_limit ? 3 : 0;
}

} // namespace
} // namespace phasor::cli

int main(int count, char** arguments) {
    using namespace phasor;
    for (const int signal : {SIGINT, SIGTERM}) {
        std::ignore = std::signal(signal, cli::on_interrupt);
    }
    try {
        if (const auto command = cli::parse_arguments(count, arguments)) {
            return command->compares_methods ? cli::execute_comparison(*command)
                   : command->sweep.empty()  ? cli::execute(*command)
                                             : cli::execute_sweep(*command);
        }
        return 0;
    } catch (const std::exception& error) {
        std::fprintf(stderr, "phasor-cli: %s\n", explain(error).c_str());
        return dynamic_cast<const UsageError*>(&error) != nullptr ? 2 : 1;
    }
}
