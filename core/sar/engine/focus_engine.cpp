#include "core/base/search.hpp"
#include "core/sar/engine/diagnosis.hpp"
#include "core/sar/engine/image_analysis.hpp"
#include "core/sar/engine/input.hpp"
#include "core/workbench/staged_input.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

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

std::optional<Note> note_on_route(Route route, bool in_place, const Plan& plan) {
    if (route == Route::host) {
        return Note("the padded arrays do not fit the card, so they are focused on the CPU");
    }
    if (route == Route::disk) {
        return Note("the padded arrays do not fit in memory, so Stolt mapping runs on the CPU with some of them on "
                    "disk; the peak memory leaves those out");
    }
    if (route == Route::blocks) {
        return Note("the padded array does not fit in memory, so it is focused in blocks");
    }
    if (route == Route::in_place && !in_place) {
        return Note("memory is short, so the echoes are moved in again for each run, and focused in place");
    }
    if (plan.stolt && in_place) {
        return Note("these echoes need Stolt mapping, which does not work in place");
    }
    return std::nullopt;
}

ImageOrigin origin_of(const Radar& radar, const FocusOptions& options, const Plan& plan, InputScale scale) {
    std::vector<int> seams;
    for (const BurstPlan& burst : std::span(plan.bursts).subspan(1)) {
        seams.push_back(burst.first_row);
    }
    const auto rows_to_seam = [seams, shear = plan.stolt ? plan.shear : 0, middle = plan.middle_sample](Pixel pixel) {
        double nearest = HUGE_VAL;
        for (const int seam : seams) {
            nearest = lesser(nearest, std::abs(pixel.row - seam - shear * (pixel.column - middle)));
        }
        return nearest;
    };
    const double cosine = radar.cosine(radar.centroid);
    return {
        .range = {{options.range_window, 2 * radar.bandwidth() * plan.frame.x.step / speed_of_light}},
        .azimuth = {{options.azimuth_window, radar.target_bandwidth() * plan.frame.y.step / (radar.speed * cosine)}},
        .search = {.azimuth_chirp = plan.azimuth_chirp,
                   .shear = plan.shear,
                   .squint_cosine = cosine,
                   .rows_to_seam = rows_to_seam},
        .is_fully_focused = [radar](double range, double along) { return radar.records_whole(range, along); },
        .scale = scale};
}

/// Returns whether the parameters that the echoes contradict leave no centroid to be found.
bool note_contradictions(const Diagnosis& found, const Radar& radar, const Settings& settings, Result& result) {
    if (const auto note = found.on_radar(radar, settings)) {
        result.add_note(*note);
        return true;
    }
    const bool is_given = settings.optional_number("doppler-centroid").has_value();
    for (const auto& note :
         {found.on_length(radar, settings), is_given ? found.on_centroid(radar) : found.on_estimate(radar)}) {
        if (note) {
            result.add_note(*note);
        }
    }
    return false;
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
        HostArray& echoes = staged_.input().array;
        result.add_notes(echoes.notes);
        radar.echoes = one_burst(echoes.shape, radar.bursts);
        radar.antenna_length = settings.text("scalloping") == "keep" ? 0 : radar.antenna_length;
        const auto given = settings.optional_number("doppler-centroid");
        radar.centroid = given.value_or(0);
        require_focusable(radar);

        StageTimer timer;
        const FocusOptions options = options_from(settings);
        if (!settings.is_simulated() || given != settings.number("squint")) {
            const Diagnosis& found = diagnosis(radar, settings, result, timer, progress);
            const bool is_contradicted = note_contradictions(found, radar, settings, result);
            if (!given) {
                const CentroidEstimate estimate = found.estimate(radar);
                radar.centroid =
                    estimate.is_sure || !is_contradicted ? estimate.hertz : std::remainder(estimate.hertz, radar.prf);
                if (!estimate.is_sure && !is_contradicted) {
                    settle_ambiguity(radar, options, in_place, progress);
                }
                timer.finish("centroid");
            }
        }
        progress.begin("Focusing");
        if (autofocuses) {
            autofocus(radar, options, result, progress);
            timer.finish("autofocus");
        }
        const Plan plan = plan_focusing(radar, options);
        timer.finish("plan");
        Focuser& focuser = staged_.processor();
        auto pixels = in_place ? focuser.focus_in_place({echoes.pairs(), echoes.shape.size()}, plan, timer, progress)
                               : focuser.focus(plan, timer, progress);

        if (const auto note = note_on_route(focuser.route(), in_place, plan)) {
            result.add_note(*note);
        }
        Layer image{.name = "image", .title = "Focused", .unit = "dB", .frame = plan.frame};
        if (plan.whole.shape.size() > 0) {
            image.outlines = {plan.whole};
        }
        analysis_.begin(result, settings, std::move(image), std::move(pixels),
                        origin_of(radar, options, plan, staged_.input().scale), focuser, timer);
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
        } else {
            progress.begin("Focusing");
            const Plan plan = plan_stage(radar_, options_from(analysis_.settings()), wanted->stage);
            StageTimer timer;
            layer.frame = plan.frame;
            layer.fill(staged_.processor().focus(plan, timer, progress));
        }
        layer = in_file_units(std::move(layer), staged_.input().scale);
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
            [&](Focuser& focuser, const Samples& echoes) {
                if (!in_place) {
                    focuser.load({echoes.array.pairs(), echoes.array.shape.size()}, echoes.array.shape);
                }
            },
            [&](const Samples& echoes) {
                return static_cast<double>(echoes.array.shape.size()) *
                       (settings.text("autofocus") == "none" ? 30 : 600);
            });
        if (in_place) {
            staged_.mark_spent();
        }
    }

    /// Kept while the input stays and the radar changes little. Its time counts as loading if the input is new.
    const Diagnosis& diagnosis(const Radar& radar, const Settings& settings, Result& result, StageTimer& timer,
                               Progress& progress) {
        InputIdentity identity(settings, input_groups(settings));
        if (diagnosis_ && diagnosis_->first == identity && diagnosis_->second.serves(radar)) {
            return diagnosis_->second;
        }
        progress.begin("Checking");
        const auto& made = diagnosis_.emplace(
            std::move(identity), Diagnosis({radar, staged_.input().array.pairs()}, settings.is_simulated()));
        timer.finish("diagnosis");
        if (result.milliseconds.load > 0) {
            result.milliseconds.load += std::exchange(timer, {}).total_milliseconds();
        }
        return made.second;
    }

    /// Of the first burst, which is enough. It counts seconds and metres, so that a finer grid does not raise it.
    double entropy_with(Radar trial, const FocusOptions& options, Progress& progress) {
        trial.bursts = 1;
        StageTimer timer;
        Focuser& focuser = staged_.processor();
        const Plan plan = plan_focusing(trial, options);
        return focuser.power_sums(*focuser.focus(plan, timer, progress)).entropy() +
               std::log(plan.frame.x.step * plan.frame.y.step / trial.speed);
    }

    /// A doubtful centroid stays only if it focuses better than its alias nearest zero.
    void settle_ambiguity(Radar& radar, const FocusOptions& options, bool in_place, Progress& progress) {
        Radar broadside = radar;
        broadside.centroid = std::remainder(radar.centroid, radar.prf);
        if (!shows_range_walk(broadside)) {
            throw UsageError(
                fmt::format("the Doppler centroid is {:.1f} Hz plus a whole number of PRFs, which so short "
                            "an aperture cannot tell; set doppler-centroid",
                            broadside.centroid));
        }
        const bool can_try =
            !in_place && std::abs(radar.centroid) > radar.prf / 2 && radar.sine(radar.widest_doppler()) < widest_sine;
        if (!can_try || entropy_with(broadside, options, progress) < entropy_with(radar, options, progress)) {
            radar = broadside;
        }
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
        result.plan_summary = fmt::format("{}, {}, on {}{} x {}", plan.stolt ? "Stolt mapping" : "chirp scaling",
                                          settings.text("mode"), bursts, plan.padded.rows, plan.padded.columns);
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

    StagedInput<Samples, Focuser> staged_;
    ImageAnalysis analysis_;
    std::optional<std::pair<InputIdentity, Diagnosis>> diagnosis_;

    // Of the latest run.
    Radar radar_;
    std::optional<InputIdentity> focused_;
};

} // namespace

std::unique_ptr<Engine> make_focus_engine(Factory<Focuser> make_focuser) {
    return std::make_unique<FocusEngine>(std::move(make_focuser));
}

} // namespace phasor::sar
