#include "app/cli/arguments.hpp"

#include "app/chain.hpp"
#include "app/cli/info.hpp"
#include "app/cli/reference.hpp"
#include "app/engines.hpp"
#include "app/outputs.hpp"
#include "app/recipes.hpp"
#include "core/formats/files.hpp"
#include "widgets/figure_files.hpp"

#include <CLI/CLI.hpp>
#include <fmt/format.h>

#include <algorithm>

namespace phasor::cli {
namespace {

/// What was typed, before it is checked.
struct Arguments {
    std::string input;
    std::map<std::string, std::string> parameters;
    std::vector<std::string> outputs;
    std::string report;
    int repeat = 1;
    std::optional<int> figure_side;
    std::vector<std::string> varied;
    bool compares_methods = false;
};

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
        .add_option("--out", arguments.outputs, "Write a layer or table, in the format of the extension; repeatable")
        ->type_name("[LAYER=]FILE")
        ->allow_extra_args(false);
    command.add_option("--report", arguments.report, "Write parameters, times and metrics as JSON")->type_name("FILE");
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

Output parse_output(const std::string& text, const std::vector<std::string>& layers) {
    const std::size_t equals = text.find('=');
    const std::string layer = text.substr(0, equals);
    if (equals == std::string::npos || layer.find_first_of("/.") != std::string::npos) {
        return {"", text};
    }
    if (std::ranges::count(layers, layer) == 0) {
        throw UsageError(fmt::format("there is no layer '{}'; there are {}. For a file of that name, write ./{}", layer,
                                     fmt::join(layers, ", "), text));
    }
    return {layer, text.substr(equals + 1)};
}

/// Adds the files that its points read to `inputs`.
std::vector<SweepAxis> checked_sweep(const Arguments& arguments, const Recipe& recipe,
                                     std::vector<std::filesystem::path>& inputs) {
    const bool writes_only_tables =
        arguments.report.empty() &&
        std::ranges::all_of(arguments.outputs, [](const std::string& path) { return extension_of(path) == ".csv"; });
    if (arguments.compares_methods && (!writes_only_tables || !arguments.varied.empty())) {
        throw UsageError("--compare-methods takes no --vary, and writes only --out FILE.csv");
    }
    if (arguments.varied.empty()) {
        return {};
    }
    if (arguments.varied.size() > 2 || !writes_only_tables) {
        throw UsageError("a sweep varies one or two parameters, and writes only --out FILE.csv");
    }
    const EngineDescription& engine = find_engine(recipe.engine).description;
    Sweep sweep{recipe};
    for (const std::string& text : arguments.varied) {
        const std::size_t equals = std::min(text.find('='), text.size());
        const SweepAxis& axis = sweep.axes.emplace_back(
            parse_sweep_axis(engine, text.substr(0, equals), text.substr(std::min(equals + 1, text.size()))));
        const Parameter& parameter = Settings(engine.parameters, {}).describe(axis.parameter);
        std::ranges::copy_if(axis.values, std::back_inserter(inputs),
                             [&](const std::string& value) { return parameter.names_file(value); });
    }
    require_effective(sweep);
    return sweep.axes;
}

Command checked_command(const Arguments& arguments, std::string_view engine_name) {
    Command command{.recipe = open_recipe(arguments.input, engine_name),
                    .report = arguments.report,
                    .repeat = arguments.repeat,
                    .figure_side = arguments.figure_side,
                    .compares_methods = arguments.compares_methods};
    if (!engine_name.empty() && command.recipe.engine != engine_name) {
        throw UsageError(fmt::format("{} is for the command {}", arguments.input,
                                     find_engine(command.recipe.engine).description.command));
    }
    for (const auto& [name, text] : arguments.parameters) {
        command.recipe.parameters[name] = text;
    }
    const EngineDescription& engine = find_engine(command.recipe.engine).description;
    require_valid(command.recipe);
    std::vector<std::filesystem::path> inputs = files_read(command.recipe);
    inputs.emplace_back(arguments.input);
    command.sweep = checked_sweep(arguments, command.recipe, inputs);

    std::vector<std::filesystem::path> written;
    const auto claim = [&](const std::filesystem::path& path) {
        require_safe_output(path, inputs);
        if (std::ranges::any_of(written, [&](const auto& other) { return is_within(path, other); })) {
            throw UsageError(fmt::format("{} is named for two outputs", path.string()));
        }
        written.push_back(path);
    };
    for (const std::string& text : arguments.outputs) {
        const Output& output = command.outputs.emplace_back(parse_output(text, engine.layers));
        if (command.sweep.empty()) {
            require_known_format(output.path, engine);
        }
        std::ranges::for_each(files_written(output.path), claim);
    }
    if (!command.report.empty()) {
        claim(command.report);
    }
    return command;
}

} // namespace

std::optional<Command> parse_arguments(int count, const char* const* arguments) {
    CLI::App program(
        "Phasor: coherent imaging. Quantities take units, such as 80arcsec or 1.4GHz; a bare number is SI.",
        "phasor-cli");
    program.set_version_flag("--version", "Phasor " PHASOR_VERSION);
    program.require_subcommand(0, 1);
    Arguments typed;
    std::string engine_name;
    for (const EngineEntry& engine : engines()) {
        CLI::App& command = *program.add_subcommand(engine.description.command, engine.description.summary);
        command.add_option("INPUT", typed.input, "A file, preset:NAME or simulation")->required()->type_name("");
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
    const Parameter backend = backend_parameter();
    for (CLI::App* command : {&run, &sweep}) {
        command->add_option("RECIPE", typed.input, "A .toml file, or preset:NAME")->required()->type_name("");
        add_common_options(*command, typed);
        add_parameter(*command, backend, typed);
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
        return std::nullopt;
    } catch (const CLI::ParseError& error) {
        throw UsageError(fmt::format("{}\nSee phasor-cli --help, or phasor-cli COMMAND --help.", error.what()));
    }
    if (program.get_subcommands().empty()) {
        throw UsageError("a command is needed\n" + program.help());
    }
    if (reference.parsed() || info.parsed()) {
        fmt::print("{}", info.parsed() ? installation_info() : parameter_reference());
        return std::nullopt;
    }
    if (list.parsed()) {
        for (const Preset& preset : presets()) {
            fmt::print("{:7}{:24}{}\n", find_engine(preset.recipe.engine).description.command, preset.input,
                       preset.recipe.title);
        }
        return std::nullopt;
    }
    if ((run.parsed() || sweep.parsed()) && !is_recipe_file(typed.input) && !typed.input.starts_with("preset:")) {
        throw UsageError(fmt::format("{} is not a recipe: its name should end in .toml", typed.input));
    }
    return checked_command(typed, engine_name);
}

} // namespace phasor::cli
