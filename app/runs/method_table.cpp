#include "app/runs/method_table.hpp"

#include "app/runs/chain.hpp"
#include "app/runs/engines.hpp"
#include "core/radio/engine/parameters.hpp"
#include "gpu/runtime/device.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace phasor {
namespace {

/// Warm, unless one run is already so long that warming up is nothing beside it.
double imaging_time(Engine& engine, Recipe recipe, const std::string& backend, Progress& progress) {
    recipe.parameters["backend"] = backend;
    recipe.parameters["deconvolve"] = "none";
    const Settings settings = settings_of(recipe);
    const double first = engine.run(settings, progress).milliseconds.compute;
    return first > 5000 ? first : engine.run(settings, progress).milliseconds.compute;
}

} // namespace

std::vector<MethodCase> method_cases(const Recipe& recipe) {
    std::vector<MethodCase> cases;
    for (const auto& [method, facets] : {std::pair<std::string, std::string>{"fft", "auto"},
                                         {"uv-faceting", "16"},
                                         {"w-projection", "auto"},
                                         {"w-facets", "4"},
                                         {"w-facets", "16"},
                                         {"w-facets", "64"},
                                         {"w-stacking", "auto"}}) {
        auto& parameters =
            cases.emplace_back(MethodCase{facets == automatic ? method : fmt::format("{}, {}", method, facets), recipe})
                .recipe.parameters;
        parameters["method"] = method;
        parameters["facets"] = facets;
        parameters["find-sources"] = "yes";
        parameters.erase("w-planes");
        parameters.erase("output-channels");
        parameters.emplace("deconvolve", "clean");
    }
    return cases;
}

void compare_methods(const Recipe& recipe, Progress& progress, const std::function<void(const Table&)>& grown) {
    Table table{.name = "methods",
                .caption = "RMS, dynamic range and sources are after CLEAN, if it is on. Error, memory and times are "
                           "those of the dirty image.",
                .columns = {{"method", "Method"},
                            {"w_planes", "Planes", 0},
                            {"rms_mjy", "RMS\nmJy/beam", 3},
                            {"dynamic_range", "Dynamic\nrange", 0},
                            {"sources", "Sources", 0},
                            {"error", "Error", -2},
                            {"memory_mib", "Memory\nMiB", 0},
                            {"cpu_ms", "CPU\nms", 1},
                            {"gpu_ms", "GPU\nms", 2},
                            {"remark", "Remark"}}};
    const EngineEntry& entry = find_engine(recipe.engine);
    const bool has_gpu = !gpu::why_unavailable() && settings_of(recipe).text("backend") != "cpu";
    const auto on_cpu = entry.make();
    const auto on_gpu = entry.make();
    for (auto [label, own] : method_cases(recipe)) {
        std::vector<Value> row(table.columns.size(), NAN);
        const auto set = [&](std::string_view column, Value value) { row[table.column(column)] = std::move(value); };
        set("method", label);
        try {
            Engine& fastest = has_gpu ? *on_gpu : *on_cpu;
            own.parameters["backend"] = has_gpu ? "cuda" : "cpu";
            Result result = fastest.run(settings_of(own), progress);
            set("memory_mib", result.metric("peak_bytes").value_or(NAN) / 0x1p20);
            while (fastest.refine(result, progress)) {
            }
            fastest.check(result, progress);
            set("w_planes", result.parameters.at("w-planes"));
            set("rms_mjy", 1e3 * result.metric("rms").value_or(NAN));
            set("dynamic_range", result.metric("dynamic_range").value_or(NAN));
            set("sources", result.metric("source_count").value_or(NAN));
            set("error", result.metric("error").value_or(NAN));
            const auto stopped = std::ranges::find_if(
                result.notes, [](const Note& note) { return note.text.starts_with(radio::stopped_early); });
            set("remark", stopped == result.notes.end() ? "" : stopped->text.substr(0, stopped->text.find(", ")));
            result = {};
            set("gpu_ms", has_gpu ? imaging_time(*on_gpu, own, "cuda", progress) : NAN);
            set("cpu_ms", imaging_time(*on_cpu, own, "cpu", progress));
        } catch (const Cancelled&) {
            throw;
        } catch (const Error& error) {
            set("remark", error.what());
        }
        table.rows.push_back(std::move(row));
        grown(table);
    }
}

} // namespace phasor
