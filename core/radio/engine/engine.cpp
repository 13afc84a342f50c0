#include "core/radio/engine/engine.hpp"

#include "core/radio/engine/catalogue.hpp"
#include "core/radio/engine/cube.hpp"
#include "core/radio/engine/input.hpp"
#include "core/radio/engine/measurements.hpp"
#include "core/radio/engine/parameters.hpp"
#include "core/radio/engine/result_parts.hpp"
#include "core/radio/engine/w_views.hpp"
#include "core/radio/simulator/uvfits_writer.hpp"
#include "core/workbench/staged_input.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace phasor::radio {
namespace {

Scatter stations_of(const ArrayLayout& layout) {
    Scatter scatter{.title = fmt::format("{} stations", layout.stations.size()),
                    .x_label = "east (m)",
                    .y_label = "north (m)",
                    .parameter = "array-edits"};
    for (const auto& [east, north, up] : layout.stations) {
        scatter.x.push_back(east);
        scatter.y.push_back(north);
    }
    return scatter;
}

void add_stage(Timings& times, const StageTime& stage) {
    times.compute += stage.milliseconds;
    if (const auto same = std::ranges::find(times.stages, stage.name, &StageTime::name); same != times.stages.end()) {
        same->milliseconds += stage.milliseconds;
    } else {
        times.stages.push_back(stage);
    }
}

void add_stages(Timings& times, const StageTimer& timer) {
    for (const StageTime& stage : timer.stages()) {
        add_stage(times, stage);
    }
}

class RadioEngine final : public Engine {
public:
    explicit RadioEngine(Factory<Imager> make_imager) : staged_(std::move(make_imager)) {}

    Result run(const Settings& settings, Progress& progress) override {
        Result result;
        clean_.reset();
        cube_.reset();
        prepare(settings, result, progress);
        settings_ = settings;
        progress.begin("Imaging");
        if (settings.integer("output-channels") > 1) {
            cube_ = image_cube(settings, visibilities(), imager(), progress);
            result.layers.push_back(std::move(cube_->layer));
        }
        StageTimer timer;
        job_ =
            prepare_job(settings, visibilities(), chosen_channels(settings, visibilities()), imager(), timer, progress);
        require_samples(job_, visibilities());
        const Image dirty = imager().image(job_.plan, Signal::data, timer, progress);
        result.take_times(timer);
        if (cube_) {
            add_stage(result.milliseconds, {"cube", cube_->compute_milliseconds});
        }
        add_layers(result);
        report(dirty, result);
        if (job_.request.must_predict) {
            begin_cleaning(result, progress);
        }
        return result;
    }

    bool refine(Result& result, Progress& progress) override {
        StageTimer timer;
        if (!clean_ || !clean_->major_cycle(timer, progress)) {
            return false;
        }
        report_cleaning(*clean_, clean_->restored(), result);
        timer.finish("restore");
        add_stages(result.milliseconds, timer);
        return true;
    }

    void fill_layer(Result& result, std::string_view name, Progress& progress) override {
        if (Layer& layer = result.layer(name); !layer.raster) {
            progress.begin("Imaging");
            layer.fill(pixels_of(name, result, progress));
        }
    }

    void check(Result& result, Progress& progress) override {
        const Stopwatch watch;
        const double computed = result.milliseconds.compute;
        const ErrorSums of_dirty = image_until_accurate(result, progress);
        const ErrorSums& shown = cube_ ? cube_->error : of_dirty;
        const auto error = shown.relative();
        if (error) {
            add_error(result, shown);
        }
        if (promises_accuracy(job_.request) && error > settings_.number("accuracy")) {
            result.notes.emplace_back(clean_ ? "the dirty image's error is above the accuracy asked for, as it is "
                                               "faint beside what lies outside it; ask for more"
                                             : "the measured error is above the accuracy asked for, and no finer plan "
                                               "is within reach of this precision and memory");
        }
        if (clean_ && !clean_->shortfall().empty()) {
            result.notes.emplace_back(std::string(stopped_early) + clean_->shortfall());
        }
        if (!clean_) {
            find_beam(result, progress);
        }
        const std::string& finds = settings_.text("find-sources");
        if (beam_ && (finds == "yes" || (finds == automatic && clean_))) {
            list_sources(result, *beam_, progress);
        }
        result.milliseconds.check = watch.milliseconds() - (result.milliseconds.compute - computed);
        result.milliseconds.check += cube_ ? cube_->check_milliseconds : 0;
    }

private:
    struct Loaded {
        std::shared_ptr<const Input> input;
        std::vector<std::shared_ptr<const Scatter>> scatters; ///< the coverage of all samples first
    };

    [[nodiscard]] const Input& input() const { return *staged_.input().input; }
    [[nodiscard]] const Visibilities& visibilities() const { return input().visibilities; }
    [[nodiscard]] Imager& imager() const { return staged_.processor(); }
    [[nodiscard]] int check_pixels() const {
        return settings_.optional_integer("check-pixels").value_or(affordable_check_pixels(imager().workload()));
    }

    void prepare(const Settings& settings, Result& result, Progress& progress) {
        staged_.prepare(
            settings, input_groups, result, progress,
            [&] {
                Loaded loaded{std::make_shared<const Input>(load_input(settings, staged_.factory(), progress))};
                loaded.scatters = {std::make_shared<const Scatter>(uv_coverage(loaded.input->visibilities, {}))};
                if (const auto& observation = loaded.input->observation) {
                    loaded.scatters.push_back(std::make_shared<const Scatter>(stations_of(observation->layout)));
                }
                return loaded;
            },
            [](Imager& imager, const Loaded& loaded) { imager.load(loaded.input->visibilities); },
            [&](const Loaded& loaded) { return guess_work(settings, loaded.input->visibilities); });
    }

    void add_layers(Result& result) const {
        const auto add = [&, blank = sky_layer(settings_, visibilities(), job_)](const char* name,
                                                                                 const char* title) -> Layer& {
            Layer& layer = result.layers.emplace_back(blank);
            layer.name = name;
            layer.title = title;
            return layer;
        };
        if (job_.request.must_predict) {
            add("restored", "Restored");
            add("residual", "Residual");
            Layer& model = add("model", "Model");
            model.unit = "Jy/pixel";
            model.look = Look::differences;
        }
        add("dirty", "Dirty image");
        std::get<SkyFrame>(add("psf", "PSF").frame).reference = {1.0 * job_.plan.image.reference.column,
                                                                 1.0 * job_.plan.image.reference.row};
        add("error", "Error").look = Look::differences;
        add("rms", "Local RMS").look = Look::surface;
        if (job_.plan.w_kernels) {
            result.layers.push_back({.name = "w-kernels",
                                     .title = "w-kernels",
                                     .unit = "dB",
                                     .frame = PlainFrame{{"u", "cells"}, {"v", "cells"}}});
        }
    }

    void report(const Image& image, Result& result) const {
        Layer& dirty = result.layer("dirty");
        dirty.fill(image.raster);
        if (!std::isfinite(dirty.statistics.rms())) {
            throw Error("the image is not finite: some samples or weights are too large to add up. Flag them");
        }
        set_levels(result, dirty, dirty);
        describe_job(result, settings_, visibilities(), job_);
        if (const auto note = empty_image_note(input(), job_.request.image)) {
            result.add_note(*note);
        }
        if (cube_) {
            result.add_notes(cube_->notes);
        }
        if (const int passes = imager().workload().passes; passes > 1) {
            result.add_notes(
                {fmt::format("the samples do not fit in memory at once, so they pass through in {} chunks", passes)});
        }
        set_metric(result, bytes_metric("kernel_bytes", "Kernel memory", image.kernel_bytes));
        set_metric(result, bytes_metric("grid_bytes", "Grid memory", job_.plan.grid_bytes()));
        set_metric(result, bytes_metric("peak_bytes", "Peak memory", imager().peak_bytes()));
        result.parameters["check-pixels"] = 1.0 * check_pixels();
        result.parameters.insert(input().resolved.begin(), input().resolved.end());
        result.parameters.merge(settings_.values());

        result.charts = {w_distribution(job_, visibilities())};
        result.scatters = staged_.input().scatters;
        if (job_.rule.selection) {
            result.scatters.front() = std::make_shared<const Scatter>(uv_coverage(visibilities(), job_.rule.selection));
        }
        if (const auto& observation = input().observation) {
            result.writers[".uvfits"] = [kept = staged_.input().input,
                                         observed = *observation](const std::filesystem::path& path) {
                write_uvfits(path, observed, kept->visibilities);
            };
        }
    }

    void find_beam(Result& result, Progress& progress) {
        beam_ = measure_beam(imager(), job_.coverage, progress);
        if (beam_) {
            add_beam(result, *beam_);
        } else {
            result.notes.emplace_back("the PSF has no closed main lobe, so there is no beam");
        }
    }

    void list_sources(Result& result, const Beam& beam, Progress& progress) const {
        progress.begin("Finding sources");
        Layer& image = result.layer(clean_ ? "restored" : "dirty");
        const std::array always_positive{"I", "XX", "YY", "RR", "LL"};
        const SourceSearch search{shape_of(beam, job_.rule.cell), settings_.number("source-threshold"),
                                  3 * lesser(settings_.number("accuracy"), 1e-3) *
                                      result.layer("dirty").statistics.maximum,
                                  std::ranges::count(always_positive, visibilities().info.polarisation) == 0, !clean_};
        const std::vector<FoundSource> sources =
            find_sources(*image.raster, local_noise(result, beam), search, imager(), progress);
        std::vector<Match> matches;
        if (const auto& given = input(); given.truth && given.observation) {
            const SkyModel sky =
                as_selected(*given.truth, given.observation->frequency, visibilities(), job_.rule.selection);
            matches = match_truth(sky, sources, image, beam);
        }
        report_sources(result, image, sources, search.beam, matches);
        report_truth(result, matches, sources, job_.rule.cell);
    }

    void begin_cleaning(Result& result, Progress& progress) {
        StageTimer timer;
        fill_layer(result, "psf", progress);
        result.layer("restored").raster = result.layer("dirty").raster;
        find_beam(result, progress);
        const Clean& clean = clean_.emplace(clean_options(settings_, job_), job_.plan, imager(), result.layer("dirty"),
                                            *result.layer("psf").raster, beam_);
        report_cleaning(clean, clean.residual().raster, result);
        timer.finish("PSF");
        add_stages(result.milliseconds, timer);
    }

    void report_cleaning(const Clean& clean, std::shared_ptr<const Raster> restored, Result& result) const {
        result.layer("restored").fill(std::move(restored));
        Layer& residual = result.layer("residual");
        residual.raster = clean.residual().raster;
        residual.statistics = clean.residual().statistics;
        residual.sorted_sample = clean.residual().sorted_sample;
        result.layer("model").raster = result.layer("rms").raster = nullptr;
        set_levels(result, result.layer("restored"), residual);
        set_metric(result, bytes_metric("peak_bytes", "Peak memory", imager().peak_bytes()));
        describe_cleaning(result, clean);
    }

    [[nodiscard]] LocalNoise local_noise(const Result& result, const Beam& beam) const {
        return {*result.layer(clean_ ? "residual" : "dirty").raster, beam.major / job_.rule.cell};
    }

    std::shared_ptr<const Raster> pixels_of(std::string_view layer, const Result& result, Progress& progress) const {
        StageTimer timer;
        if (layer == "model" && clean_) {
            return imager().draw(clean_->model(), job_.plan.image.shape);
        }
        if (layer == "w-kernels" && job_.plan.w_kernels) {
            return w_kernel_sheet(job_.plan, *job_.plan.w_kernels);
        }
        if (layer == "rms") {
            return local_noise(result, measure_beam(imager(), job_.coverage, progress).value_or(Beam{})).raster();
        }
        if (layer == "error") {
            const ImagingRequest finer{
                .image = job_.request.image,
                .accuracy = clamped(job_.request.accuracy / 30, best_accuracy(Precision::twofold), 1e-5)};
            const Plan plan = plan_imaging(finer, job_.coverage, job_.tilt, imager().workload());
            return result.layer("dirty").raster->minus(*imager().image(plan, Signal::data, timer, progress).raster);
        }
        return imager().image(psf_plan(job_, imager().workload()), Signal::psf, timer, progress).raster;
    }

    ErrorSums image_until_accurate(Result& result, Progress& progress) {
        ErrorSums error = measured_error(result, progress);
        while (auto finer = finer_job(job_, error.relative(), settings_.number("accuracy"), imager().workload())) {
            image_again(*std::move(finer), result, progress);
            error = measured_error(result, progress);
        }
        return error;
    }

    void image_again(Job job, Result& result, Progress& progress) {
        progress.begin("Refining");
        StageTimer timer;
        StageTimer parts;
        const Image dirty = imager().image(job.plan, Signal::data, parts, progress);
        timer.finish("refine");
        job_ = std::move(job);
        add_stages(result.milliseconds, timer);
        report(dirty, result);
        result.add_notes({"the image is faint beside what lies outside it, so it was made again with finer kernels"});
        if (Layer& error = result.layer("error"); error.raster) {
            error.fill(pixels_of("error", result, progress));
        }
    }

    ErrorSums measured_error(const Result& result, Progress& progress) const {
        progress.begin("Checking");
        return measure_error(imager(), *result.layer("dirty").raster, job_.plan.image, check_pixels(), progress);
    }

    StagedInput<Loaded, Imager> staged_;

    // Of the latest run.
    Settings settings_{description().parameters, {}};
    Job job_;
    std::optional<Beam> beam_;
    std::optional<Clean> clean_;
    std::optional<Cube> cube_;
};

} // namespace

std::unique_ptr<Engine> make_engine(Factory<Imager> make_imager) {
    return std::make_unique<RadioEngine>(std::move(make_imager));
}

} // namespace phasor::radio
