#include "core/sar/engine.hpp"

#include "core/formats/array_file.hpp"
#include "core/formats/input_identity.hpp"
#include "core/sar/centroid.hpp"
#include "core/sar/parameters.hpp"
#include "core/sar/simulator.hpp"
#include "core/sar/target_report.hpp"

#include <fmt/format.h>

namespace phasor::sar {
namespace {

FocusOptions options_from(const Settings& settings) {
    const auto window = [&](const char* name) {
        return Window(settings.choice<WindowKind>(name), settings.number("side-lobes"));
    };
    return {window("window"), window(settings.text("azimuth-window") == "same" ? "window" : "azimuth-window"),
            settings.text("padding") == "auto"};
}

HostArray simulate(const Settings& settings, Progress& progress) {
    progress.begin("Simulating");
    Radar radar = radar_from(settings);
    radar.echoes = {settings.integer("pulses"), settings.integer("samples")};
    radar.centroid = settings.number("squint");
    require_focusable(radar);
    const auto targets = target_grid(radar, static_cast<int>(std::lround(std::sqrt(settings.number("grid")))));
    return {radar.echoes, simulate_echoes(radar, targets, settings.number("noise"), progress)};
}

class SarEngine final : public Engine {
public:
    SarEngine(FocuserFactory make_focuser, InputKind kind)
        : make_focuser_(std::move(make_focuser)), focuses_(kind == InputKind::echoes) {}

    Result run(const Settings& settings, Progress& progress) override {
        Radar radar = focuses_ ? radar_from(settings) : Radar{}; // before a long read
        Result result{.parameters = settings.values(),
                      .layers = {{.name = "image", .title = "Image", .unit = "dB", .frame = PlainFrame{}}}};
        prepare(settings, result, progress);
        settings_ = settings;
        StageTimer timer;
        if (focuses_) {
            radar.echoes = input_.shape;
            focus(radar, timer, result, progress);
        } else {
            const auto image = focuser_->loaded();
            timer.finish("copy");
            result.layers.front().fill(image);
        }
        if (const Layer& image = result.layers.front();
            image.statistics.count < image.raster->shape().size() || !std::isfinite(image.statistics.maximum)) {
            throw Error("the image's power is too large for single precision; scale the input down");
        }
        result.milliseconds.compute = timer.total_milliseconds();
        result.milliseconds.stages = timer.stages();
        result.parameters["backend"] = result.backend = focuser_->name();
        result.device = focuser_->description();
        result.input_summary = fmt::format("{} rows x {} columns", input_.shape.rows, input_.shape.columns);
        return result;
    }

    void fill_layer(Result& result, std::string_view name, Progress& /*progress*/) override {
        if (Layer& layer = result.layer(name); !layer.raster) {
            layer.fill(focuser_->loaded());
        }
    }

    void check(Result& result, Progress& progress) override {
        progress.begin("Measuring");
        const Stopwatch watch;
        add_targets(result, settings_, azimuth_chirp_);
        add_scene_metrics(result, focuser_->power_sums(*result.layers.front().raster));
        result.milliseconds.check = watch.milliseconds();
    }

private:
    void prepare(const Settings& settings, Result& result, Progress& progress) {
        if (!focuses_ && settings.is_simulated()) {
            throw UsageError("targets measures a focused image from a file; focus simulates, and measures too");
        }
        const auto groups = settings.is_simulated() ? std::vector<std::string_view>{"Radar", "Scene"}
                                                    : std::vector<std::string_view>{"Array file"};
        if (InputIdentity identity(settings, groups); identity_ != identity) {
            const Stopwatch watch;
            progress.begin("Reading");
            HostArray input = settings.is_simulated()
                                  ? simulate(settings, progress)
                                  : read_complex_array(settings.input(), array_selection(settings), progress);
            focuser_.reset();
            input_ = std::move(input);
            identity_ = std::move(identity);
            result.milliseconds.load = watch.milliseconds();
        }
        if (const auto backend = settings.choice<Backend>("backend"); !focuser_ || backend != backend_) {
            const Stopwatch watch;
            focuser_.reset();
            auto focuser = make_focuser_(backend);
            focuser->load({input_.values.data(), input_.shape.size()}, input_.shape);
            focuser_ = std::move(focuser);
            backend_ = backend;
            result.milliseconds.upload = watch.milliseconds();
        }
        if (input_.blanked > 0) {
            result.notes.push_back(
                fmt::format("{} values were not finite, and were taken as zero", format_count(input_.blanked)));
        }
    }

    void focus(Radar radar, StageTimer& timer, Result& result, Progress& progress) {
        progress.begin("Focusing");
        require_focusable(radar);
        if (const auto given = settings_.optional_number("doppler-centroid")) {
            radar.centroid = *given;
        } else {
            radar.centroid = estimate_centroid(radar, input_.values.data());
            timer.finish("centroid");
        }
        const Plan plan = plan_focusing(radar, options_from(settings_));
        timer.finish("plan");
        azimuth_chirp_ = plan.azimuth_chirp;
        result.layers.front().fill(focuser_->focus(plan, timer, progress));
        result.layers.front().frame = plan.frame;
        const double pulse_spacing = radar.speed / radar.prf;
        result.layers.push_back(
            {.name = "raw",
             .title = "Raw",
             .unit = "dB",
             .frame = PlainFrame{{"Slant range", "m", radar.near_range, radar.range_spacing()},
                                 {"Along track", "m", -radar.middle_pulse() * pulse_spacing, pulse_spacing}}});

        result.parameters["doppler-centroid"] = radar.centroid;
        result.parameters["beam-bandwidth"] = radar.beam_bandwidth;
        result.image_summary = fmt::format("{} x {} pixels of {:.4g} x {:.4g} m", plan.image.rows, plan.image.columns,
                                           plan.frame.y.step, plan.frame.x.step);
        result.plan_summary =
            fmt::format("chirp scaling, {}, on {} x {}", settings_.text("mode"), plan.padded.rows, plan.padded.columns);
        result.metrics = {
            {"doppler_centroid", "Doppler centroid", radar.centroid, fmt::format("{:.1f} Hz", radar.centroid)},
            bytes_metric("padded_bytes", "Padded array", plan.padded.size() * sizeof(Complex<float>)),
            bytes_metric("peak_bytes", "Peak memory", focuser_->peak_bytes())};
    }

    FocuserFactory make_focuser_;
    bool focuses_;
    std::optional<InputIdentity> identity_;
    HostArray input_;
    std::unique_ptr<Focuser> focuser_; ///< reads `input_`
    Backend backend_ = Backend::automatic;
    Settings settings_{focus_description().parameters, {}}; ///< of the latest run
    double azimuth_chirp_ = 0;
};

} // namespace

Radar radar_from(const Settings& settings) {
    std::vector<std::string> missing;
    for (const auto& [name, value] : settings.values("Radar")) {
        if (value == Value(std::string(unset))) {
            missing.push_back(name);
        }
    }
    if (!missing.empty()) {
        throw UsageError(fmt::format("the radar's parameters are not in the echoes, and these are missing: {}",
                                     fmt::join(missing, ", ")));
    }
    Radar radar{.mode = settings.choice<Mode>("mode"),
                .carrier = settings.number("carrier"),
                .sample_rate = settings.number("sample-rate"),
                .prf = settings.number("prf"),
                .pulse_length = settings.number("pulse-length"),
                .chirp_rate = settings.number("chirp-rate"),
                .near_range = settings.number("near-range"),
                .speed = settings.number("speed")};
    radar.steering_factor = radar.is_steered() ? settings.number("steering-factor") : 1;
    radar.beam_bandwidth = settings.optional_number("beam-bandwidth").value_or(0.8 * radar.prf);
    return radar;
}

std::unique_ptr<Engine> make_engine(FocuserFactory make_focuser, InputKind input) {
    return std::make_unique<SarEngine>(std::move(make_focuser), input);
}

} // namespace phasor::sar
