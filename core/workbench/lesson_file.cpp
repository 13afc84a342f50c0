#include "core/workbench/lesson_file.hpp"

#include "core/workbench/toml_reading.hpp"

namespace phasor {
namespace {

Lesson::Step read_step(std::string_view origin, const toml::table& table) {
    Lesson::Step step;
    for (const auto& [key, node] : table) {
        if (key == "text" || key == "layer") {
            (key == "text" ? step.text : step.layer) = as_typed(origin, key, node);
        } else if (key == "set" && node.is_table()) {
            read_parameters(origin, *node.as_table(), step.changes);
        } else if (key == "controls" && node.is_array()) {
            for (const toml::node& name : *node.as_array()) {
                step.controls.push_back(as_typed(origin, key, name));
            }
        } else {
            refuse(origin, key.source(), "a step has text, layer, set = { ... } and controls = [ ... ]");
        }
    }
    return step;
}

} // namespace

Lesson parse_lesson(std::string_view text, std::string_view origin) {
    Lesson lesson;
    const toml::table document = parse_toml(text, origin);
    for (const auto& [key, node] : document) {
        if (key == "title" || key == "recipe") {
            (key == "title" ? lesson.title : lesson.recipe) = as_typed(origin, key, node);
        } else if (key == "step" && node.is_array_of_tables()) {
            for (const toml::node& step : *node.as_array()) {
                lesson.steps.push_back(read_step(origin, *step.as_table()));
            }
        } else {
            refuse(origin, key.source(), "a lesson has title, recipe and [[step]] tables");
        }
    }
    if (lesson.recipe.empty() || lesson.steps.empty()) {
        throw UsageError(fmt::format("{}: a lesson needs a recipe and a [[step]]", origin));
    }
    return lesson;
}

} // namespace phasor
