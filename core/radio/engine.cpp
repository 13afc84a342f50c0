#include "core/radio/engine.hpp"

#include "core/formats/staged_input.hpp"
#include "core/radio/image_defaults.hpp"
#include "core/radio/input.hpp"
#include "core/radio/measurements.hpp"
#include "core/radio/parameters.hpp"
#include "core/radio/planner.hpp"
#include "core/radio/result_parts.hpp"
#include "core/radio/working_image.hpp"

#include <fmt/format.h>

namespace phasor::radio {
namespace {

ImagingRequest request_from(const Settings& settings, const Visibilities& visibilities) {
    const Values applying = settings.values();
    const auto count = [&](std::string_view name) {
        return applying.contains(name) ? settings.optional_integer(name) : std::nullopt;
    };
    ImagingRequest request{.image = choose_image({visibilities.shortest_baseline(), visibilities.longest_baseline()},
                                                 settings.optional_integer("size"), settings.optional_number("cell")),
                           .method = settings.choice<Method>("method"),
                           .facets = count("facets"),
                           .w_planes = count("w-planes"),
                           .classic_kernels = settings.text("kernels") == "classic",
                           .precision = settings.choice<Precision>("precision")};
    if (applying.contains("accuracy")) {
        request.accuracy = settings.number("accuracy");
    }
    return request;
}

/// Not where the user has chosen an approximation, or fixed the planes.
bool promises_accuracy(const ImagingRequest& request) {
    const bool convolves = request.method == Method::w_facets || request.method == Method::w_projection;
    return request.method == Method::automatic ||
           (!request.w_planes && (request.method == Method::w_stacking || (convolves && !request.classic_kernels)));
}

std::string too_long_note(const Coverage& coverage, const Visibilities& visibilities, double cell) {
    const double sufficient = round_to_digits(0.47 / visibilities.longest_baseline() / arcsecond, 2) * arcsecond;
    return fmt::format("{} of {} samples lie on baselines too long for a cell of {}; a cell of {} keeps all",
                       format_count(coverage.too_long), format_count(coverage.too_long + coverage.used),
                       format_quantity(cell, Dimension::angle), format_quantity(sufficient, Dimension::angle));
}

class RadioEngine final : public Engine {
public:
    explicit RadioEngine(Factory<Imager> make_imager) : staged_(std::move(make_imager)) {}

    Result run(const Settings& settings, Progress& progress) override {
        Result result;
        prepare(settings, result, progress);
        const Visibilities& visibilities = staged_.input().input.visibilities;
        settings_ = settings;
        request_ = request_from(settings, visibilities);

        progress.begin("Imaging");
        StageTimer timer;
        tilt_ = fit_baseline_plane(visibilities.view());
        coverage_ = staged_.processor().weigh({settings.choice<Weighting>("weighting"), settings.number("robust"),
                                               request_.image.shape.rows, request_.image.step_m},
                                              tilt_);
        if (coverage_.used == 0) {
            throw Error("nothing is left to image: " + too_long_note(coverage_, visibilities, request_.image.step_m));
        }
        timer.finish("weights");
        image(request_, timer, result, progress);
        return result;
    }

    void fill_layer(Result& result, std::string_view name, Progress& progress) override {
        if (Layer& layer = result.layer(name); !layer.raster) {
            progress.begin("Imaging the PSF");
            StageTimer timer;
            layer.fill(staged_.processor().image(plan_, Signal::psf, timer, progress).raster);
        }
    }

    void check(Result& result, Progress& progress) override {
        const Stopwatch watch;
        const double computed = result.milliseconds.compute;
        const auto error = refine_until_accurate(result, progress);
        const auto beam = measure_beam(staged_.processor(), coverage_, progress);
        if (error) {
            add_error(result, *error, check_pixels_);
        }
        if (promises_accuracy(request_) && error > request_.accuracy) {
            result.notes.emplace_back("the measured error is above the accuracy asked for, and no finer plan is within "
                                      "reach of this precision and memory");
        }
        if (beam) {
            add_beam(result, *beam);
        } else {
            result.notes.emplace_back("the PSF has no closed main lobe, so there is no beam");
        }
        result.milliseconds.check = watch.milliseconds() - (result.milliseconds.compute - computed);
    }

private:
    struct Loaded {
        Input input;
        std::shared_ptr<const Scatter> uv;
    };

    void prepare(const Settings& settings, Result& result, Progress& progress) {
        staged_.prepare(
            settings, input_groups, result, progress,
            [&] {
                Input input = load_input(settings, progress);
                auto uv = std::make_shared<const Scatter>(uv_coverage(input.visibilities));
                return Loaded{std::move(input), std::move(uv)};
            },
            [](Imager& imager, const Loaded& loaded) { imager.load(loaded.input.visibilities); });
    }

    void image(const ImagingRequest& request, StageTimer& timer, Result& result, Progress& progress) {
        const Workload workload = staged_.processor().workload();
        Plan plan = plan_imaging(request, coverage_, tilt_, workload);
        timer.finish("plan");
        const Image dirty = staged_.processor().image(plan, Signal::data, timer, progress);
        plan_ = std::move(plan);
        result.take_times(timer);
        check_pixels_ = settings_.optional_integer("check-pixels").value_or(affordable_check_pixels(workload));
        report(settings_, dirty, result);
    }

    /// Kernels bound each sample's error, so an image far fainter than the sources outside it can still miss.
    std::optional<double> refine_until_accurate(Result& result, Progress& progress) {
        auto error = measured_error(result, progress);
        ImagingRequest tighter = request_;
        const double best = best_accuracy(request_.precision);
        while (promises_accuracy(request_) && error > request_.accuracy && tighter.accuracy > best) {
            tighter.accuracy = greater(tighter.accuracy * request_.accuracy / (4 * error.value_or(1)), best);
            try {
                result = imaged_again(tighter, result, progress);
            } catch (const Cancelled&) {
                throw;
            } catch (const Error&) {
                break; // the finer plan does not fit; the image in hand is still worth having
            }
            error = measured_error(result, progress);
        }
        return error;
    }

    Result imaged_again(const ImagingRequest& request, const Result& missed, Progress& progress) {
        progress.begin("Refining");
        StageTimer timer;
        Result result;
        image(request, timer, result, progress);
        result.milliseconds = missed.milliseconds;
        result.milliseconds.compute += timer.total_milliseconds();
        if (auto& stages = result.milliseconds.stages; stages.back().name != "refine") {
            stages.push_back({"refine"});
        }
        result.milliseconds.stages.back().milliseconds += timer.total_milliseconds();
        result.notes.emplace_back(
            "the image is faint beside what lies outside it, so it was made again with finer kernels");
        for (const Layer& layer : missed.layers) {
            if (layer.raster) {
                fill_layer(result, layer.name, progress);
            }
        }
        return result;
    }

    std::optional<double> measured_error(const Result& result, Progress& progress) {
        progress.begin("Checking");
        const Raster& dirty = *result.layers.front().raster;
        return check_pixels_ > 0 ? measure_error(staged_.processor(), dirty, plan_.image, check_pixels_, progress)
                                 : std::nullopt;
    }

    void report(const Settings& settings, const Image& image, Result& result) const {
        const Visibilities& visibilities = staged_.input().input.visibilities;
        result.backend = staged_.processor().name();
        result.device = staged_.processor().description();
        result.input_summary = summarise(visibilities);
        result.image_summary =
            fmt::format("{0} x {0} pixels of {1}, {2} weighting", plan_.image.shape.rows,
                        format_quantity(plan_.image.step_m, Dimension::angle), settings.text("weighting"));
        result.plan_summary = describe(plan_);
        result.scatters = {staged_.input().uv};
        const MemoryUse memory{image.kernel_bytes, plan_.grid_bytes(), staged_.processor().peak_bytes()};
        result.layers = empty_layers(visibilities, plan_, coverage_);
        const std::string& method = settings.choices("method").at(static_cast<std::size_t>(plan_.method));
        for (Layer& layer : result.layers) {
            layer.header.insert(layer.header.end(),
                                {{"METHOD", method, ""}, {"WEIGHTNG", settings.text("weighting"), ""}});
            if (settings.choice<Weighting>("weighting") == Weighting::briggs) {
                layer.header.push_back({"ROBUST", settings.number("robust"), ""});
            }
            if (request_.method == Method::automatic) { // then the facets are no concern of the user's
                layer.outlines.clear();
            }
        }
        result.layers.front().fill(image.raster);
        if (const Statistics& pixels = result.layers.front().statistics; !std::isfinite(pixels.rms())) {
            throw Error("the image is not finite: some samples or weights are too large to add up. Flag them");
        }
        result.metrics = run_metrics(result.layers.front(), coverage_, memory);

        result.notes = visibilities.info.notes;
        if (visibilities.impossible_rows() > 0) {
            result.notes.push_back(fmt::format("left out: {} rows whose uvw is not finite, or is over 10 million km",
                                               visibilities.impossible_rows()));
        }
        if (coverage_.too_long > 0) {
            result.notes.push_back("left out: " + too_long_note(coverage_, visibilities, plan_.image.step_m));
        }

        result.parameters = {{"size", 1.0 * plan_.image.shape.rows},
                             {"cell", plan_.image.step_m},
                             {"method", method},
                             {"facets", static_cast<double>(plan_.facets.size())},
                             {"w-planes", 1.0 * plan_.w_planes()},
                             {"precision", plan_.double_precision ? "double" : "single"},
                             {"backend", result.backend},
                             {"check-pixels", 1.0 * check_pixels_}};
        result.parameters.insert(staged_.input().input.resolved.begin(), staged_.input().input.resolved.end());
        result.parameters.merge(settings.values());
    }

    StagedInput<Loaded, Imager> staged_;

    // Of the latest run.
    Settings settings_{description().parameters, {}};
    ImagingRequest request_;
    SkySurface tilt_;
    Coverage coverage_;
    Plan plan_;
    int check_pixels_ = 0;
};

} // namespace

std::unique_ptr<Engine> make_engine(Factory<Imager> make_imager) {
    return std::make_unique<RadioEngine>(std::move(make_imager));
}

} // namespace phasor::radio
