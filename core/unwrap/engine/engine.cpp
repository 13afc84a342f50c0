#include "core/unwrap/engine/engine.hpp"

#include "core/unwrap/engine/profile.hpp"
#include "core/workbench/array_parameters.hpp"
#include "core/workbench/staged_input.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace phasor::unwrap {
namespace {

struct ViewLayer {
    View view;
    const char* name;
    const char* title;
    const char* unit;
    Look look;
};

constexpr std::array view_layers{ViewLayer{View::wrapped, "wrapped", "Wrapped", "rad", Look::angles},
                                 ViewLayer{View::filtered, "filtered", "Filtered", "rad", Look::angles},
                                 ViewLayer{View::coherence, "coherence", "Coherence", "", Look::brightness},
                                 ViewLayer{View::quality, "quality", "Quality", "", Look::brightness},
                                 ViewLayer{View::residues, "residues", "Residues", "cycles", Look::signs},
                                 ViewLayer{View::components, "components", "Components", "", Look::labels},
                                 ViewLayer{View::order, "order", "Order", "step", Look::sequence},
                                 ViewLayer{View::cycle_errors, "errors", "Errors", "cycles", Look::signs}};

std::vector<std::string_view> input_groups(const Settings& settings) {
    if (settings.is_simulated()) {
        return {"Files", "Looks", "Simulation"};
    }
    return {"Files", array_group};
}

Options options_from(const Settings& settings, const Interferogram& input) {
    const Options options{settings.choice<Method>("method"),
                          settings.choice<Quality>("quality"),
                          settings.integer("quality-window"),
                          settings.integer("levels"),
                          static_cast<float>(settings.optional_number("looks").value_or(input.looks)),
                          static_cast<float>(settings.number("goldstein")),
                          static_cast<float>(settings.number("least-coherence")),
                          settings.pair("reference")};
    if (!input.coherence &&
        (options.least_coherence > 0 || (options.method != Method::flow && options.quality == Quality::coherence))) {
        throw UsageError(fmt::format("{} needs a coherence, and none is given",
                                     options.least_coherence > 0 ? "least-coherence" : "this quality"));
    }
    if (const Shape shape = input.phase.shape;
        options.reference && !shape.holds(options.reference->row, options.reference->column)) {
        throw UsageError(fmt::format("reference: that pixel is outside the image; give 0,0 to {},{}", shape.rows - 1,
                                     shape.columns - 1));
    }
    return options;
}

/// Metres per radian; empty if no conversion is asked for.
std::optional<double> conversion_from(const Settings& settings) {
    settings.require_set({"ambiguity-height", "wavelength"}, "the phase is to be converted");
    if (settings.text("convert") == "none") {
        return std::nullopt;
    }
    return settings.text("convert") == "height" ? settings.number("ambiguity-height") / (2 * pi)
                                                : -settings.number("wavelength") / (4 * pi);
}

class UnwrapEngine final : public Engine {
public:
    explicit UnwrapEngine(Factory<Unwrapper> make_unwrapper) : staged_(std::move(make_unwrapper)) {}

    Result run(const Settings& settings, Progress& progress) override {
        const auto conversion = conversion_from(settings);
        Result result{.parameters = settings.values()};
        staged_.prepare(
            settings, input_groups(settings), result, progress, [&] { return load_interferogram(settings, progress); },
            [](Unwrapper& unwrapper, const Interferogram& input) { unwrapper.load(input); },
            [](const Interferogram& input) { return 80.0 * static_cast<double>(input.phase.shape.size()); });
        const Interferogram& input = staged_.input();
        const Options options = options_from(settings, input);

        progress.begin("Unwrapping");
        StageTimer timer;
        const auto pixels = staged_.processor().unwrap(options, timer, progress);
        result.take_times(timer);

        Layer unwrapped{.name = "unwrapped",
                        .title = "Unwrapped",
                        .unit = "rad",
                        .frame = input.phase.frame,
                        .look = Look::surface};
        unwrapped.fill(pixels);
        if (unwrapped.statistics.count == 0) {
            throw Error(
                "there is no valid pixel: all are NaN, no-data, of zero amplitude, masked, or below least-coherence");
        }
        if (options.reference) {
            unwrapped.overlay = std::make_shared<const Overlay>(
                Overlay{{{"reference",
                          Markers::Tone::absent,
                          {{1.0 * options.reference->column, 1.0 * options.reference->row}}}}});
        }
        if (conversion) {
            const bool is_height = settings.text("convert") == "height";
            Layer& layer = result.layers.emplace_back(unwrapped);
            layer.name = settings.text("convert");
            layer.title = is_height ? "Height" : "Displacement";
            layer.unit = "m";
            const double zero = options.reference ? pixels->values_at(std::span(&*options.reference, 1)).front() : 0;
            layer.fill(staged_.processor().converted(static_cast<float>(zero), static_cast<float>(*conversion)));
        }
        result.layers.push_back(std::move(unwrapped));
        describe(settings, options, result);
        return result;
    }

    void fill_layer(Result& result, std::string_view name, Progress& /*progress*/) override {
        if (Layer& layer = result.layer(name); !layer.raster) {
            layer.fill(staged_.processor().view(std::ranges::find(view_layers, name, &ViewLayer::name)->view));
        }
    }

    void check(Result& result, Progress& progress) override {
        progress.begin("Measuring");
        const Stopwatch watch;
        const Tally tally = staged_.processor().tally();
        result.metrics.insert(result.metrics.end(),
                              {count_metric("residues", "Residues", tally.residues),
                               count_metric("discontinuities", "Discontinuities", tally.discontinuities),
                               count_metric("components", "Components", tally.components)});
        result.headline = format_count(tally.discontinuities) + " jumps";
        if (tally.components > 1) {
            result.notes.emplace_back(
                fmt::format("the data falls into {} components, with unknown whole cycles between them",
                            format_count(tally.components)));
        }
        if (result.has_layer("errors")) {
            fill_layer(result, "errors", progress);
            const Layer& errors = result.layer("errors");
            if (const auto compared = static_cast<double>(errors.statistics.count); compared > 0) {
                const double share = static_cast<double>(errors.statistics.zeros) / compared;
                result.metrics.push_back(
                    {"right_cycle_share", "In the right cycle", share, fmt::format("{:.3f}%", 100 * share), true});
                result.headline = result.metrics.back().text + " right";
            }
        }
        result.milliseconds.check = watch.milliseconds();
    }

    Inspection inspect(const Result& result, const std::optional<Pick>& pick) override {
        return profile(result.layer("unwrapped"), staged_.input(), pick);
    }

private:
    void describe(const Settings& settings, const Options& options, Result& result) const {
        const Interferogram& input = staged_.input();
        for (const ViewLayer& layer : view_layers) {
            const bool absent = (layer.view == View::filtered && options.filter == 0) ||
                                (layer.view == View::coherence && !input.coherence) ||
                                (layer.view == View::order && options.method != Method::flood) ||
                                (layer.view == View::cycle_errors && !input.truth);
            if (!absent) {
                result.layers.push_back({.name = layer.name,
                                         .title = layer.title,
                                         .unit = layer.unit,
                                         .frame = input.phase.frame,
                                         .look = layer.look});
            }
        }
        result.parameters["looks"] = settings.optional_number("looks").value_or(input.looks);
        if (!input.phase_unit.empty()) {
            result.parameters["phase-unit"] = input.phase_unit;
        }
        result.add_notes(input.phase.notes);
        for (const Note& note : input.notes) {
            result.add_note(note);
        }
        result.input_summary = fmt::format("{} x {} pixels{}", input.phase.shape.rows, input.phase.shape.columns,
                                           input.coherence ? ", with coherence" : "");
        result.plan_summary =
            options.method == Method::flow
                ? fmt::format("minimum-cost flow, weighted by {}", input.coherence ? "coherence" : "pseudo-coherence")
                : fmt::format("{}, by {} in {} levels",
                              options.method == Method::flood ? "serial pixel flood" : "best spanning forest",
                              settings.text("quality"), options.levels);
        result.metrics = {count_metric("valid_pixels", "Valid pixels", result.layer("unwrapped").statistics.count),
                          bytes_metric("peak_bytes", "Peak memory", staged_.processor().peak_bytes())};
    }

    StagedInput<Interferogram, Unwrapper> staged_;
};

} // namespace

std::unique_ptr<Engine> make_engine(Factory<Unwrapper> make_unwrapper) {
    return std::make_unique<UnwrapEngine>(std::move(make_unwrapper));
}

} // namespace phasor::unwrap
