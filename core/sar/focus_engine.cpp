#include "core/base/search.hpp"
#include "core/formats/staged_input.hpp"
#include "core/sar/centroid.hpp"
#include "core/sar/image_analysis.hpp"
#include "core/sar/input.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace phasor::sar {
namespace {

struct StageLayer {
    const char* name;
    const char* title;
    Stage stage;
};

constexpr std::array stage_layers{StageLayer{"range-compressed", "Compressed", Stage::range_compressed},
                                  StageLayer{"range-doppler", "Doppler", Stage::range_doppler},
                                  StageLayer{"migration-corrected", "Migrated", Stage::migration_corrected}};

FocusOptions options_from(const Settings& settings) {
    const auto window = [&](const char* name) {
        return Window(settings.choice<WindowKind>(name), settings.number("side-lobes"));
    };
    return {window("window"), window(settings.text("azimuth-window") == "same" ? "window" : "azimuth-window"),
            settings.text("padding") == "auto"};
}

Shape one_burst(Shape echoes, int bursts) {
    if (echoes.rows % bursts != 0 || echoes.rows < 2 * bursts) {
        throw UsageError(fmt::format("the {} pulses do not divide into {} equal bursts", echoes.rows, bursts));
    }
    return {echoes.rows / bursts, echoes.columns};
}

PlainFrame raw_frame(const Radar& radar) {
    const double spacing = radar.speed / radar.prf;
    return {{"Slant range", "m", radar.near_range, radar.range_spacing()},
            radar.bursts > 1 ? PlainAxis{"Pulse", "count"}
                             : PlainAxis{"Along track", "m", -radar.middle_pulse() * spacing, spacing}};
}

class FocusEngine final : public Engine {
public:
    explicit FocusEngine(Factory<Focuser> make_focuser) : staged_(std::move(make_focuser)) {}

    Result run(const Settings& settings, Progress& progress) override {
        Radar radar = radar_from(settings); // before a long read
        const bool in_place = settings.text("memory") == "in-place";
        const bool autofocuses = settings.text("autofocus") == "speed";
        if (in_place && (autofocuses || radar.bursts > 1)) {
            throw UsageError("memory in-place takes one burst, and no autofocus");
        }
        Result result{.parameters = settings.values()};
        prepare(settings, in_place, result, progress);
        focused_.emplace(settings, input_groups(settings));
        HostArray& echoes = staged_.input();
        result.add_notes(echoes.notes);
        radar.echoes = one_burst(echoes.shape, radar.bursts);
        radar.antenna_length = settings.text("scalloping") == "keep" ? 0 : radar.antenna_length;
        require_focusable(radar);

        progress.begin("Focusing");
        StageTimer timer;
        const FocusOptions options = options_from(settings);
        if (const auto given = settings.optional_number("doppler-centroid")) {
            radar.centroid = *given;
        } else {
            const CentroidEstimate estimate = estimate_centroid(radar, echoes.pairs());
            radar.centroid = estimate.hertz;
            if (!estimate.is_sure) {
                settle_ambiguity(radar, options, in_place, result, progress);
            }
            timer.finish("centroid");
        }
        if (autofocuses) {
            autofocus(radar, options, result, progress);
            timer.finish("autofocus");
        }
        const Plan plan = plan_focusing(radar, options);
        timer.finish("plan");
        Focuser& focuser = staged_.processor();
        auto pixels = in_place ? focuser.focus_in_place({echoes.pairs(), echoes.shape.size()}, plan, timer, progress)
                               : focuser.focus(plan, timer, progress);

        if (const Route route = focuser.route(); route > (in_place ? Route::in_place : Route::resident)) {
            result.notes.emplace_back(
                route == Route::blocks
                    ? "the padded array does not fit in memory, so it is focused in blocks"
                    : "memory is short, so the echoes are moved in again for each run, and focused in place");
        }
        Layer image{.name = "image", .title = "Focused", .unit = "dB", .frame = plan.frame};
        if (plan.whole.shape.size() > 0) {
            image.outlines = {plan.whole};
        }
        analysis_.begin(result, settings, std::move(image), std::move(pixels),
                        {{{options.range_window, radar.bandwidth() / radar.sample_rate}},
                         {{options.azimuth_window, radar.target_bandwidth() * plan.frame.y.step / radar.speed}},
                         plan.azimuth_chirp},
                        focuser, timer);
        radar_ = radar;
        describe(plan, result);
        return result;
    }

    void fill_layer(Result& result, std::string_view name, Progress& progress) override {
        Layer& layer = result.layer(name);
        if (layer.raster) {
            return;
        }
        if (InputIdentity(analysis_.settings(), input_groups(analysis_.settings())) != focused_) {
            throw Error("the input has changed since this image was made; run again");
        }
        prepare(analysis_.settings(), false, result, progress);
        const auto* wanted = std::ranges::find(stage_layers, name, &StageLayer::name);
        if (wanted == stage_layers.end()) {
            layer.frame = raw_frame(radar_);
            layer.fill(staged_.processor().loaded());
            return;
        }
        progress.begin("Focusing");
        const Plan plan = plan_stage(radar_, options_from(analysis_.settings()), wanted->stage);
        StageTimer timer;
        layer.frame = plan.frame;
        layer.fill(staged_.processor().focus(plan, timer, progress));
    }

    void check(Result& result, Progress& progress) override { analysis_.check(result, staged_.processor(), progress); }

    Inspection inspect(const Result& result, const std::optional<Pick>& pick) override {
        return analysis_.inspect(result, pick);
    }

private:
    void prepare(const Settings& settings, bool in_place, Result& result, Progress& progress) {
        staged_.prepare(
            settings, input_groups(settings), result, progress,
            [&] { return load_echoes(settings, staged_.factory(), progress); },
            [&](Focuser& focuser, const HostArray& echoes) {
                if (!in_place) {
                    focuser.load({echoes.pairs(), echoes.shape.size()}, echoes.shape);
                }
            },
            [&](const HostArray& echoes) {
                return static_cast<double>(echoes.shape.size()) * (settings.text("autofocus") == "none" ? 30 : 600);
            });
        if (in_place) {
            staged_.mark_spent();
        }
    }

    /// Of the first burst, which is enough.
    double entropy_with(Radar trial, const FocusOptions& options, Progress& progress) {
        trial.bursts = 1;
        StageTimer timer;
        Focuser& focuser = staged_.processor();
        return focuser.power_sums(*focuser.focus(plan_focusing(trial, options), timer, progress)).entropy();
    }

    /// A doubtful centroid stays only if it focuses better than its alias nearest zero.
    void settle_ambiguity(Radar& radar, const FocusOptions& options, bool in_place, Result& result,
                          Progress& progress) {
        Radar broadside = radar;
        broadside.centroid = std::remainder(radar.centroid, radar.prf);
        const bool can_try =
            !in_place && std::abs(radar.centroid) > radar.prf / 2 && radar.sine(radar.widest_doppler()) < widest_sine;
        if (!can_try || entropy_with(broadside, options, progress) < entropy_with(radar, options, progress)) {
            radar = broadside;
        }
        result.notes.emplace_back("the scene has too little contrast to be sure of the centroid's whole PRFs; set "
                                  "doppler-centroid if you know it");
    }

    /// Entropy is smooth in speed, which contrast is not.
    void autofocus(Radar& radar, const FocusOptions& options, Result& result, Progress& progress) {
        constexpr double reach = 0.05;
        progress.begin("Autofocusing");
        Radar trial = radar;
        const double best = best_between(1 - reach, 1 + reach, 2e-5, [&](double factor) {
            trial.speed = radar.speed * factor;
            return -entropy_with(trial, options, progress);
        });
        if (std::abs(best - 1) > 0.99 * reach) {
            result.notes.emplace_back("autofocus stopped 5% from the given speed; give one that is nearer");
        }
        radar.speed *= best;
        result.metrics.push_back({"speed", "Speed found", radar.speed, fmt::format("{:.5g} m/s", radar.speed)});
    }

    void describe(const Plan& plan, Result& result) const {
        const Settings& settings = analysis_.settings();
        result.layers.push_back({.name = "raw", .title = "Raw", .unit = "dB"});
        for (const StageLayer& layer : stage_layers) {
            result.layers.push_back({.name = layer.name, .title = layer.title, .unit = "dB"});
        }
        result.parameters["doppler-centroid"] = radar_.centroid;
        result.parameters["beam-bandwidth"] = radar_.beam_bandwidth;
        const std::string bursts = radar_.bursts > 1 ? fmt::format("{} bursts of ", radar_.bursts) : "";
        result.input_summary = fmt::format("{}{} pulses x {} samples", bursts, plan.input.rows, plan.input.columns);
        result.image_summary = fmt::format("{} x {} pixels of {:.4g} x {:.4g} m", plan.image.rows, plan.image.columns,
                                           plan.frame.y.step, plan.frame.x.step);
        result.plan_summary = fmt::format("chirp scaling, {}, on {}{} x {}", settings.text("mode"), bursts,
                                          plan.padded.rows, plan.padded.columns);
        result.metrics.insert(
            result.metrics.end(),
            {{"doppler_centroid", "Doppler centroid", radar_.centroid, fmt::format("{:.1f} Hz", radar_.centroid)},
             bytes_metric("padded_bytes", "Padded array", plan.padded.size() * sizeof(Complex<float>)),
             bytes_metric("peak_bytes", "Peak memory", staged_.processor().peak_bytes())});
        if (radar_.mode != Mode::scansar && !settings.is_simulated() && !settings.optional_number("beam-bandwidth") &&
            !options_from(settings).azimuth_window.is_flat()) {
            result.notes.emplace_back(
                "the azimuth window covers 80% of the PRF; it reaches its level only if that is the beam-bandwidth");
        }
        if (radar_.bursts > 1 && !settings.is_simulated() && !settings.optional_number("antenna-length")) {
            result.notes.emplace_back("without antenna-length, the scalloping is not corrected");
        }
    }

    StagedInput<HostArray, Focuser> staged_;
    ImageAnalysis analysis_;

    // Of the latest run.
    Radar radar_;
    std::optional<InputIdentity> focused_;
};

} // namespace

std::unique_ptr<Engine> make_focus_engine(Factory<Focuser> make_focuser) {
    return std::make_unique<FocusEngine>(std::move(make_focuser));
}

} // namespace phasor::sar
