#include "app/cli/arguments.hpp"

#include "app/cli/info.hpp"
#include "app/cli/reference.hpp"
#include "app/files/recipes.hpp"
#include "app/runs/engines.hpp"
#include "widgets/figures/figure_files.hpp"

#include <CLI/CLI.hpp>
#include <fmt/format.h>

#include <algorithm>

namespace phasor::cli {
namespace {

std::string wrapped_text(const std::string& text) {
    constexpr std::size_t width = 80;
    std::string lines = text;
    for (std::size_t start = 0; start + width < lines.size();) {
        start = lines.rfind(' ', start + width);
        lines[start] = '\n';
    }
    return lines;
}

void add_parameter(CLI::App& command, const Parameter& parameter, Arguments& arguments) {
    const std::string when =
        parameter.applies_when.empty() ? "" : fmt::format(" Applies when {}.", parameter.conditions());
    command
        .add_option_function<std::string>(
            "--" + parameter.name, [&](const std::string& text) { arguments.parameters[parameter.name] = text; },
            wrapped_text(fmt::format("{} Takes {}.{}", parameter.help, parameter.allowed_values(), when)))
        ->type_name("[" + parameter.initial + "]")
        ->group(parameter.group);
}

void add_common_options(CLI::App& command, Arguments& arguments) {
    command
        .add_option("--out", arguments.outputs,
                    "Write a layer or table, in the format of the extension; repeatable.\n{name} in FILE stands for "
                    "the input's name")
        ->type_name("[LAYER=]FILE")
        ->allow_extra_args(false);
    command.add_option("--report", arguments.report, "Write parameters, times and metrics as JSON")
        ->type_name("FILE.json");
    command.add_option("--figure-size", arguments.figure_side, "Pixels along the longer side of a figure's image")
        ->type_name("N")
        ->check(CLI::Range(static_cast<int>(figure_sides.low), static_cast<int>(figure_sides.high)).description(""));
    command.add_option("--vary", arguments.varied, "Sweep a parameter over a list, or FIRST:LAST:COUNT; once or twice")
        ->type_name("NAME=VALUES")
        ->allow_extra_args(false);
    command
        .add_option("--repeat", arguments.repeat, "Compute N times, and report the median of the runs after the first")
        ->type_name("N")
        ->check(CLI::Range(1, 100000).description(""));
}

} // namespace

std::vector<Command> parse_arguments(int count, const char* const* arguments) {
    CLI::App program(
        "Phasor: coherent imaging. Quantities take units, such as 80arcsec or 1.4GHz; a bare number is SI.",
        "phasor-cli");
    program.set_version_flag("--version", "Phasor " PHASOR_VERSION);
    program.require_subcommand(0, 1);
    Arguments typed;
    std::string engine_name;
    for (const EngineEntry& engine : engines()) {
        CLI::App& command = *program.add_subcommand(engine.description.command, engine.description.summary);
        command.add_option("INPUT", typed.inputs, "A file, preset:NAME or simulation; or several")
            ->required()
            ->type_name("");
        command.callback([&] { engine_name = engine.description.name; });
        add_common_options(command, typed);
        if (engine.description.name == "radio") {
            command.add_flag("--compare-methods", typed.compares_methods,
                             "Make a table of all methods' quality, memory and times");
        }
        for (const Parameter& parameter : engine.description.parameters) {
            add_parameter(command, parameter, typed);
        }
    }
    CLI::App& run = *program.add_subcommand("run", "Run a recipe");
    CLI::App& sweep = *program.add_subcommand("sweep", "Run a recipe over the values that --vary gives");
    const std::array common{backend_parameter(), memory_limit_parameter()};
    for (CLI::App* command : {&run, &sweep}) {
        command->add_option("RECIPE", typed.inputs, "A .toml file, or preset:NAME; or several")
            ->required()
            ->type_name("");
        add_common_options(*command, typed);
        for (const Parameter& parameter : common) {
            add_parameter(*command, parameter, typed);
        }
    }
    sweep.get_option("--vary")->required();
    const CLI::App& list = *program.add_subcommand("presets", "List the built-in recipes");
    const CLI::App& info = *program.add_subcommand("info", "Tell what was built in, and whether a GPU can be used");
    const CLI::App& reference =
        *program.add_subcommand("parameters", "Print the reference of all parameters, as Markdown");

    try {
        program.parse(count, arguments);
    } catch (const CLI::Success& request) {
        program.exit(request);
        return {};
    } catch (const CLI::ParseError& error) {
        throw UsageError(fmt::format("{}\nSee phasor-cli --help, or phasor-cli COMMAND --help.", error.what()));
    }
    if (program.get_subcommands().empty()) {
        throw UsageError("a command is needed\n" + program.help());
    }
    if (reference.parsed() || info.parsed()) {
        fmt::print("{}", info.parsed() ? installation_info() : parameter_reference());
        return {};
    }
    if (list.parsed()) {
        for (const Preset& preset : presets()) {
            fmt::print("{:7}{:24}{}\n", find_engine(preset.recipe.engine).description.command, preset.input,
                       preset.recipe.title);
        }
        return {};
    }
    return checked_commands(typed, engine_name);
}

} // namespace phasor::cli
