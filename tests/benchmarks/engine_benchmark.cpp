// The workloads of docs/performance.md, and some that nothing was tuned to. The time is the median warm compute.

#include "app/engines.hpp"
#include "app/recipes.hpp"
#include "app/repeated_run.hpp"
#include "core/radio/input.hpp"
#include "core/radio/job.hpp"
#include "gpu/radio/imager.hpp"
#include "gpu/runtime/device.hpp"
#include "tests/support/files.hpp"

#include <benchmark/benchmark.h>

namespace phasor::test {
namespace {

struct Workload {
    std::string name;
    std::string preset;
    std::string real_layout; ///< used in place of the generated one, where it is at hand
    std::map<std::string, std::string> changes;
};

std::vector<Workload> workloads() {
    return {
        {"mwa", "mwa", "mwa_phase1", {{"sources", "8"}}},
        {"ska", "ska", "ska_low_aa4", {{"sky", "field"}, {"sources", "8"}}},
        {"mwa-w-facets",
         "mwa",
         "mwa_phase1",
         {{"sources", "8"}, {"method", "w-facets"}, {"facets", "16"}, {"w-planes", "62"}, {"accuracy", "1e-3"}}},
        {"mwa-clean", "mwa", "mwa_phase1", {{"weighting", "briggs"}, {"deconvolve", "clean"}, {"major-cycles", "5"}}},
        {"mwa-briggs", "mwa", "mwa_phase1", {{"sources", "8"}, {"weighting", "briggs"}}},
        {"mwa-double", "mwa", "mwa_phase1", {{"sources", "8"}, {"accuracy", "1e-8"}}},
        {"mwa-4-hours", "mwa", "mwa_phase1", {{"sources", "8"}, {"duration", "4h"}}},
        {"vla-track", "vla", "", {{"sky", "field"}, {"times", "1000"}, {"channels", "32"}, {"size", "4099"}}},
        {"demo", "demo", "", {}},
        {"all-sky", "all-sky", "", {}},
        {"stripmap-unpadded", "stripmap-large", "", {{"doppler-centroid", "0"}, {"padding", "none"}}},
        {"stripmap", "stripmap-large", "", {{"doppler-centroid", "0"}}},
        {"sliding", "sliding-large", "", {{"doppler-centroid", "0"}}},
        {"scansar", "scansar-large", "", {{"doppler-centroid", "0"}}},
        {"tops", "tops-large", "", {{"doppler-centroid", "0"}}},
        {"map-large", "map-large", "", {}},
        {"map-large-thresholds", "map-large", "", {{"threshold-map", "always"}}},
        {"map-large-box", "map-large", "", {{"guard", "2,2"}, {"reference", "4,8"}}},
        {"map-large-box-ca", "map-large", "", {{"guard", "2,2"}, {"reference", "4,8"}, {"detector", "ca"}}},
        {"map-large-wide", "map-large", "", {{"guard", "12,12"}, {"reference", "8,8"}}},
        {"map-small", "map-large", "", {{"pulses", "16"}, {"samples", "8192"}, {"movers", "13"}}},
        {"pulses", "pulses", "", {}},
        {"terrain-quality", "terrain", "", {{"method", "quality"}}},
        {"terrain-flow", "terrain", "", {}},
        {"rough-flow", "rough", "", {}},
        {"sonar-quality", "sonar", "", {{"method", "quality"}}},
        {"sonar-flood", "sonar", "", {{"method", "flood"}}},
        {"sonar-flow", "sonar", "", {}},
        {"noise-flow", "terrain", "", {{"best-coherence", "0"}}}};
}

std::filesystem::path real_layout(const Workload& workload) {
    return real_data("radio/layouts/" + workload.real_layout + ".enu.txt");
}

Recipe recipe_of(const Workload& workload, const std::string& backend) {
    Recipe recipe = open_recipe("preset:" + workload.preset, "radio");
    for (const auto& [name, value] : workload.changes) {
        recipe.parameters[name] = value;
    }
    recipe.parameters["backend"] = backend;
    if (recipe.engine == "radio") {
        recipe.parameters["check-pixels"] = backend == "cuda" ? "1024" : "128";
    }
    if (std::filesystem::exists(real_layout(workload))) {
        recipe.parameters["layout"] = real_layout(workload).string();
    }
    return recipe;
}

/// Of a sky that has no empty pixel, beside imaging with the same plan. Weighing and planning are in neither time.
void run_prediction(benchmark::State& state, const Workload& workload, const std::string& backend) {
    const Settings settings(find_engine("radio").description.parameters, recipe_of(workload, backend));
    Progress progress;
    const radio::Input input = radio::load_input(settings, {}, progress);
    const auto imager = backend == "cuda" ? gpu::make_imager() : radio::make_cpu_imager();
    imager->load(input.visibilities);
    StageTimer planning;
    const radio::Job job =
        prepare_job(settings, input.visibilities, chosen_channels(settings, input.visibilities), *imager, planning);
    std::array<std::vector<double>, 2> times;
    while (state.KeepRunning()) {
        std::string stages;
        for (int run = 0; run < 3; ++run) {
            StageTimer imaging;
            const auto sky = imager->image(job.plan, radio::Signal::data, imaging, progress).raster;
            StageTimer predicting;
            imager->predict(job.plan, *sky, predicting, progress);
            times[0].push_back(imaging.total_milliseconds());
            times[1].push_back(predicting.total_milliseconds());
            stages.clear();
            for (const StageTime& stage : predicting.stages()) {
                stages += stage.name + " " + format_milliseconds(stage.milliseconds) + "; ";
            }
        }
        std::ranges::for_each(times, std::ranges::sort);
        state.SetIterationTime(times[1][1] / 1000);
        state.SetLabel(stages);
    }
    state.counters["imaging_ms"] = times[0][1];
}

void run_workload(benchmark::State& state, const Workload& workload, const std::string& backend) {
    const Recipe recipe = recipe_of(workload, backend);
    const bool is_real = std::filesystem::exists(real_layout(workload));
    const EngineEntry& entry = find_engine(recipe.engine);
    const auto engine = entry.make();
    Progress progress;
    Result result;
    while (state.KeepRunning()) {
        result = run_repeatedly(
            *engine, {entry.description.parameters, recipe},
            workload.name.ends_with("flood") || workload.name == "noise-flow" || workload.name == "mwa-clean" ? 2
            : backend == "cuda"                                                                               ? 12
                                                                                                              : 6,
            progress);
        state.SetIterationTime(result.milliseconds.compute / 1000);
    }
    engine->check(result, progress);
    for (const char* name : {"error", "range_pslr_db", "azimuth_pslr_db", "padded_bytes", "measured_pfa",
                             "right_cycle_share", "major_cycles"}) {
        if (const auto value = result.metric(name)) {
            state.counters[name] = *value;
        }
    }
    state.counters["peak_MiB"] = result.metric("peak_bytes").value_or(NAN) / 0x1p20;
    state.counters["load_ms"] = result.milliseconds.load;
    state.counters["upload_ms"] = result.milliseconds.upload;
    state.counters["first_ms"] = result.milliseconds.first_compute.value_or(NAN);
    state.SetLabel((is_real                    ? "real layout; "
                    : recipe.engine == "radio" ? "generated layout; "
                                               : "") +
                   result.plan_summary);
}

} // namespace
} // namespace phasor::test

int main(int count, char** arguments) {
    benchmark::Initialize(&count, arguments);
    const auto& no_gpu = phasor::gpu::why_unavailable();
    if (no_gpu) {
        benchmark::AddCustomContext("GPU rows skipped", *no_gpu);
    }
    for (const std::string backend : {"cuda", "cpu"}) {
        for (const auto& workload :
             backend == "cuda" && no_gpu ? decltype(phasor::test::workloads()){} : phasor::test::workloads()) {
            const auto add = [&](const std::string& name, auto run) {
                benchmark::RegisterBenchmark(name.c_str(), run, workload, backend)
                    ->Iterations(1)
                    ->UseManualTime()
                    ->Unit(benchmark::kMillisecond);
            };
            add(backend + "/" + workload.name, phasor::test::run_workload);
            if (workload.name == "mwa" || workload.name == "ska" || workload.name == "mwa-w-facets") {
                add(backend + "/predict-" + workload.name, phasor::test::run_prediction);
            }
        }
    }
    benchmark::RunSpecifiedBenchmarks();
}
