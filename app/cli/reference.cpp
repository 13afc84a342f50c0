#include "app/cli/reference.hpp"

#include "app/runs/engines.hpp"

#include <fmt/format.h>

namespace phasor::cli {

std::string parameter_reference() {
    std::string page = "# Parameters\n\n"
                       "A parameter has one name as a flag (`--size`), in recipes and in reports. "
                       "`phasor-cli parameters` writes this page.\n";
    for (const EngineEntry& engine : engines()) {
        std::string group;
        for (const Parameter& parameter : engine.description.parameters) {
            if (parameter.group != group) {
                group = parameter.group;
                page += fmt::format(
                    "\n## {}: {}\n\n| Name | Default | Takes | Applies when | Meaning |\n|---|---|---|---|---|\n",
                    engine.description.title, group);
            }
            page += fmt::format("| `{}` | {} | {} | {} | {} |\n", parameter.name, parameter.initial,
                                parameter.allowed_values(), parameter.conditions(), parameter.help);
        }
    }
    return page;
}

} // namespace phasor::cli
