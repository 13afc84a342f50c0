#include "app/cli/command.hpp"

#include "app/files/outputs.hpp"
#include "app/files/recipes.hpp"
#include "app/files/saved_work.hpp"
#include "app/runs/chain.hpp"

#include <fmt/ranges.h>

#include <algorithm>

namespace phasor::cli {
namespace {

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

/// With the input's name, less its folder and extension, in place of {name}.
std::string named_after(std::string pattern, const std::string& input) {
    constexpr std::string_view mark = "{name}";
    const std::filesystem::path path = input.starts_with("preset:") ? input.substr(input.find(':') + 1) : input;
    const bool is_inside = path.filename().empty() || path.filename() == "table.dat";
    const std::string name = (is_inside ? path.parent_path() : path).stem();
    for (std::size_t place = pattern.find(mark); place != std::string::npos;
         place = pattern.find(mark, place + name.size())) {
        pattern.replace(place, mark.size(), name);
    }
    return pattern;
}

/// Adds the files that it reads to `inputs`.
Command checked_command(const Arguments& arguments, const std::string& input, std::string_view engine_name,
                        std::vector<std::filesystem::path>& inputs) {
    if (engine_name.empty() && !is_recipe_file(input) && !input.starts_with("preset:")) {
        throw UsageError(fmt::format("{} is not a recipe: its name should end in .toml", input));
    }
    inputs.emplace_back(input);
    if (is_recipe_file(input)) { // its data must be safe even if it has a fault
        Recipe unchecked = read_unchecked_recipe(input);
        for (const std::string* path : paths_in(unchecked)) {
            inputs.emplace_back(*path);
        }
    }
    Command command{.input = input,
                    .recipe = open_recipe(input, engine_name),
                    .report = named_after(arguments.report, input),
                    .repeat = arguments.repeat,
                    .figure_side = arguments.figure_side,
                    .compares_methods = arguments.compares_methods};
    const EngineDescription& engine = find_engine(command.recipe.engine).description;
    if (!engine_name.empty() && engine.name != engine_name) {
        throw UsageError(fmt::format("{} is for the command {}", input, engine.command));
    }
    for (const auto& [name, text] : arguments.parameters) {
        command.recipe.parameters[name] = named_after(text, input);
    }
    require_valid(command.recipe);
    for (const std::string* path : paths_in(command.recipe)) { // also those that do not apply to this run
        inputs.emplace_back(*path);
    }
    command.sweep = checked_sweep(arguments, command.recipe, inputs);
    for (const std::string& text : arguments.outputs) {
        Output& output = command.outputs.emplace_back(parse_output(text, engine.layers));
        output.path = named_after(output.path, input);
        if (command.sweep.empty()) {
            require_known_format(output.path, engine);
        }
    }
    return command;
}

void require_safe_outputs(const std::vector<Command>& commands, const InputFiles& inputs) {
    PathSet written;
    const auto claim = [&](const std::filesystem::path& output) {
        require_safe_output(output, inputs);
        for (const std::filesystem::path& path : files_written(output)) {
            if (written.holding(path)) {
                throw UsageError(fmt::format("{} is named for two outputs{}", path.string(),
                                             commands.size() > 1
                                                 ? "; several inputs need {name} in each output, and names "
                                                   "that differ in more than folder and extension"
                                                 : ""));
            }
            written.insert(path);
        }
    };
    for (const Command& command : commands) {
        for (const Output& output : command.outputs) {
            claim(output.path);
        }
        if (!command.report.empty()) {
            claim(command.report);
        }
    }
}

} // namespace

std::vector<Command> checked_commands(const Arguments& arguments, std::string_view engine_name) {
    // A pattern such as *.npy after --report would otherwise cost its first file.
    if (!arguments.report.empty() && extension_of(arguments.report) != ".json") {
        throw UsageError(fmt::format("will not write a report to {}; its name must end in .json", arguments.report));
    }
    std::vector<Command> commands;
    std::vector<std::filesystem::path> inputs;
    for (const std::string& input : arguments.inputs) {
        try {
            commands.push_back(checked_command(arguments, input, engine_name, inputs));
        } catch (const Error&) {
            if (arguments.inputs.size() == 1 || !is_recipe_file(input)) {
                throw;
            }
            commands.push_back({.input = input, .fault = std::current_exception()});
        }
    }
    require_safe_outputs(commands, inputs);
    return commands;
}

} // namespace phasor::cli
