// The workloads of docs/performance.md, and some that nothing was tuned to. The time is the median warm compute.

#include "app/files/recipes.hpp"
#include "app/runs/chain.hpp"
#include "app/runs/engines.hpp"
#include "app/runs/repeated_run.hpp"
#include "core/radio/engine/input.hpp"
#include "core/radio/engine/job.hpp"
#include "gpu/radio/imager.hpp"
#include "gpu/runtime/device.hpp"
#include "tests/benchmarks/workloads.hpp"
#include "tests/benchmarks/yardsticks.hpp"
#include "tests/support/files.hpp"

#include <benchmark/benchmark.h>

namespace phasor::test {
namespace {

/// Of a sky that has no empty pixel, beside imaging with the same plan. Weighing and planning are in neither time.
void run_prediction(benchmark::State& state, const Workload& workload, const std::string& backend) {
    const Settings settings(find_engine("radio").description.parameters, recipe_of(workload, backend));
    Progress progress;
    const radio::Input input = radio::load_input(settings, {}, progress);
    const auto imager = backend == "cuda" ? gpu::make_imager() : radio::make_cpu_imager();
    imager->load(input.visibilities);
    StageTimer planning;
    const radio::Job job = prepare_job(settings, input.visibilities, chosen_channels(settings, input.visibilities),
                                       *imager, planning, progress);
    std::array<std::vector<double>, 2> times;
    while (state.KeepRunning()) {
        std::string stages;
        for (int run = 0; run < 3; ++run) {
            StageTimer imaging;
            const auto sky = imager->image(job.plan, radio::Signal::data, imaging, progress).raster;
            StageTimer predicting;
            imager->predict(job.plan, *sky, [](std::size_t, Complex<double>) {}, predicting, progress);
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

/// Over two seconds of runs, since the card's counter moves only ten times a second.
double joules_per_run(Engine& engine, const Settings& settings) {
    Progress progress;
    const double before = gpu_joules();
    int runs = 0;
    for (const Stopwatch watch; watch.milliseconds() < 2000; ++runs) {
        engine.run(settings, progress);
    }
    return (gpu_joules() - before) / runs;
}

void measure(benchmark::State& state, const Workload& workload, const std::string& backend) {
    const Recipe recipe = recipe_of(workload, backend);
    const Settings settings = settings_of(recipe);
    const auto engine = find_engine(recipe.engine).make();
    Progress progress;
    Result result = run_repeatedly(*engine, settings, 1, progress);
    const Timings first = std::exchange(result, {}).milliseconds;
    while (state.KeepRunning()) {
        result = run_repeatedly(*engine, settings, first.compute > 2500 ? 1 : backend == "cuda" ? 12 : 6, progress);
        state.SetIterationTime(result.milliseconds.compute / 1000);
    }
    engine->check(result, progress);

    auto& counters = state.counters;
    for (const char* name : {"error", "range_pslr_db", "azimuth_pslr_db", "padded_bytes", "measured_pfa",
                             "right_cycle_share", "major_cycles"}) {
        if (const auto value = result.metric(name)) {
            counters[name] = *value;
        }
    }
    counters["peak_MiB"] = result.metric("peak_bytes").value_or(NAN) / 0x1p20;
    counters["load_ms"] = first.load;
    counters["upload_ms"] = first.upload;
    counters["first_ms"] = first.compute;
    counters["check_ms"] = result.milliseconds.check;
    counters["floor_ms"] = floor_milliseconds(recipe.engine, result);
    counters["times_floor"] = result.milliseconds.compute / counters["floor_ms"];
    std::string label = recipe.engine != "radio"                         ? ""
                        : std::filesystem::exists(real_layout(workload)) ? "real layout; "
                                                                         : "generated layout; ";
    if (const auto peer = peer_of(workload.name, backend)) {
        counters["peer_ms"] = peer->milliseconds;
        counters["lead"] = peer->milliseconds / result.milliseconds.compute;
        label += peer->name + "; ";
    }
    state.SetLabel(label + result.plan_summary);
    if (backend == "cuda" && recipe.engine == "sar" && workload.changes.size() <= 2 &&
        !workload.name.ends_with("x10")) {
        result = {};
        counters["joules"] = joules_per_run(*engine, settings);
    }
}

/// One that does not fit this machine is skipped.
void run_workload(benchmark::State& state, const Workload& workload, const std::string& backend) {
    try {
        measure(state, workload, backend);
    } catch (const Error& error) {
        state.SkipWithError(error.what());
    }
}

} // namespace
} // namespace phasor::test

int main(int count, char** arguments) {
    benchmark::Initialize(&count, arguments);
    const auto no_gpu = phasor::gpu::why_unavailable();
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
