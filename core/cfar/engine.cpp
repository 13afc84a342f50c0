#include "core/cfar/engine.hpp"

#include "core/base/decibels.hpp"
#include "core/cfar/charts.hpp"
#include "core/cfar/radar_check.hpp"
#include "core/cfar/report.hpp"
#include "core/cfar/strip_detector.hpp"
#include "core/workbench/array_parameters.hpp"
#include "core/workbench/staged_input.hpp"

#include <fmt/format.h>

namespace phasor::cfar {
namespace {

constexpr std::size_t most_grouped_cells = 1'000'000;

std::vector<std::string_view> input_groups(const Settings& settings) {
    if (settings.is_simulated()) {
        return {"Input", "Radar", "Simulation", "Target model"};
    }
    return {"Input", array_group};
}

Value pair_value(Pixel pair) {
    return fmt::format("{},{}", pair.row, pair.column);
}

MapFacts facts_of(const Settings& settings, const Cube& cube, const std::optional<ChainPlan>& chain) {
    constexpr double most_looks = 100'000; // times the reference cells, they must fit in an int
    const double looks =
        chain ? cube.channels
              : static_cast<double>(cube.looks) * (settings.is_simulated() ? 1 : settings.integer("looks"));
    if (looks > most_looks) {
        throw UsageError(fmt::format("a cell sums {:.0f} channels and looks, and may sum {:.0f} at most; check axes",
                                     looks, most_looks));
    }
    if (chain) {
        return {.shape = chain->map,
                .looks = cube.channels,
                .spacing = chain->spacing,
                .rows_are_doppler = true,
                .range_wraps = chain->range_wraps};
    }
    const std::string& rows = cube.array.frame.y.name;
    return {.shape = cube.array.shape,
            .looks = static_cast<int>(looks),
            .has_blanks = cube.has_blanks,
            .rows_are_doppler = rows == "Doppler" || rows == "Range rate"};
}

class CfarEngine final : public Engine {
public:
    explicit CfarEngine(Factory<Detector> make_detector) : staged_(std::move(make_detector)) {}

    Result run(const Settings& settings, Progress& progress) override {
        Result result{.parameters = settings.values(), .main_layer = "mask"};
        const bool is_raw = settings.choice<InputKind>("input-kind") != InputKind::map;
        progress_ = &progress;
        staged_.prepare(
            settings, input_groups(settings), result, progress, [&] { return load_cube(settings, progress); },
            [&](Detector& detector, const Cube& cube) { load(detector, cube, is_raw); },
            [&](const Cube& cube) {
                return static_cast<double>(cube.array.shape.size()) *
                       (settings.text("input-kind") == "map" && settings.text("threshold-map") != "always" ? 8 : 30);
            });
        const Cube& cube = staged_.input();
        Detector& detector = detector_in_use();
        settings_ = settings;

        progress.begin("Detecting");
        detector.begin();
        const bool wants_thresholds = settings.text("threshold-map") == "always";
        StageTimer timer;
        chain_ = is_raw ? std::optional(plan_chain(settings, cube)) : std::nullopt;
        facts_ = facts_of(settings, cube, chain_);
        request_ = request_from(settings, facts_);
        design_ = design_detector(request_, facts_);
        timer.finish("plan");
        if (chain_) {
            detector.run_chain(*chain_, timer);
        }
        const auto [thresholds, mask] =
            wants_thresholds ? detector.thresholds(design_) : Thresholds{.mask = detector.mask(design_)};
        timer.finish("detect");
        result.take_times(timer);
        const std::size_t peak_bytes = detector.peak_bytes();

        const Stopwatch watch;
        add_layers(result, mask, thresholds);
        list_targets(result, progress);
        describe(result, peak_bytes);
        result.milliseconds.check = watch.milliseconds();
        return result;
    }

    void fill_layer(Result& result, std::string_view name, Progress& progress) override {
        if (Layer& layer = result.layer(name); !layer.raster) {
            progress_ = &progress;
            progress.begin("Detecting");
            const Stage stage = name == "raw" ? Stage::raw : name == "range" ? Stage::range : Stage::cancelled;
            fill_levels(layer, name != "threshold" && chain_ ? detector_in_use().stage(*chain_, stage)
                                                             : detector_in_use().thresholds(design_).levels);
        }
    }

    void check(Result& result, Progress& progress) override {
        const Stopwatch watch;
        progress.begin("Measuring");
        check_radar(result);
        const int affordable = clamped(400'000 / (request_.stencil.cells() * request_.looks), 100, 2000);
        if (const int trials = settings_.optional_integer("pd-trials").value_or(affordable); trials > 0) {
            result.charts = {detection_chart(request_, design_.whole, settings_.text("fluctuation") == "swerling",
                                             trials, progress)};
            result.parameters["pd-trials"] = 1.0 * trials;
        }
        const double level = settings_.number("pd-snr");
        const double pd =
            NoiseLaw(request_.estimator(), request_.pfa)
                .detection(design_.whole.alpha, {power_at(level)}, settings_.text("fluctuation") == "swerling")
                .front();
        result.metrics.push_back(
            {"pd", fmt::format("Pd at {:g} dB, theory", level), pd, fmt::format("{:.4f}", pd), true});
        result.milliseconds.check += watch.milliseconds();
    }

    Inspection inspect(const Result& result, const std::optional<Pick>& pick) override {
        const Layer& map = result.layers.front();
        const Pixel centre = snapped(result, place_on(map, pick).value_or(Place{map.statistics.peak}).start);
        std::vector<Design> designs{design_};
        if (settings_.text("cut-shows") == "all") {
            designs.clear();
            for (Request other = request_; const Kind kind : {Kind::os, Kind::ca, Kind::go, Kind::so}) {
                other.kind = kind;
                designs.push_back(design_detector(other, facts_));
            }
        }
        return {.subject = pick_at(map, {centre}),
                .charts = {cut_chart(map, centre, designs, detector_in_use(), scale())}};
    }

private:
    void load(Detector& detector, const Cube& cube, bool is_raw) {
        map_ = {};
        radar_check_.reset();
        strips_.reset();
        if (!fits_whole(detector, cube.array, is_raw)) {
            strips_ = make_strip_detector(detector, [this](double share) { progress_->report(share); });
        }
        (strips_ ? *strips_ : detector).load(cube.array);
    }

    [[nodiscard]] Detector& detector_in_use() const { return strips_ ? *strips_ : staged_.processor(); }

    [[nodiscard]] InputScale scale() const { return staged_.input().scale; }

    void fill_levels(Layer& layer, const std::shared_ptr<const Raster>& pixels) const {
        layer.fill(pixels);
        layer = in_file_units(layer, scale());
    }

    /// A simulation is made from the parameters, so it cannot contradict them.
    void check_radar(Result& result) {
        if (!chain_ || settings_.is_simulated()) {
            return;
        }
        if (!radar_check_) {
            radar_check_.emplace(staged_.input());
        }
        if (const auto doubt = radar_check_->doubt(settings_)) {
            result.add_note(*doubt);
        }
    }

    /// A click on a mark means its target, though the mark covers many cells.
    [[nodiscard]] Pixel snapped(const Result& result, Pixel click) const {
        Pixel best = click;
        double nearest = 1;
        for (const Markers& markers :
             result.layers.front().overlay ? result.layers.front().overlay->markers : std::vector<Markers>()) {
            for (const ImagePoint point : markers.points) {
                const double distance =
                    std::hypot((point.y - click.row) / greater(0.008 * facts_.shape.rows, 0.8),
                               (point.x - click.column) / greater(0.008 * facts_.shape.columns, 0.8));
                if (distance < nearest) {
                    nearest = distance;
                    best = {clamped<int>(static_cast<int>(std::lround(point.y)), 0, facts_.shape.rows - 1),
                            clamped<int>(static_cast<int>(std::lround(point.x)), 0, facts_.shape.columns - 1)};
                }
            }
        }
        return best;
    }

    void add_layers(Result& result, const std::shared_ptr<const Raster>& mask,
                    const std::shared_ptr<const Raster>& thresholds) {
        const PlainFrame frame = chain_ ? chain_->frame : staged_.input().array.frame;
        if (chain_ || !map_.raster) { // a ready map is measured once
            map_ = {.name = "map", .title = "Map", .unit = "dB", .frame = frame, .look = Look::peaks};
            map_.fill(detector_in_use().map());
        }
        if (map_.statistics.count == 0 || (chain_ && !std::isfinite(map_.statistics.rms()))) {
            throw Error(chain_ ? "the map's power is too large for single precision; does the input hold fill values?"
                               : "the map has no valid cell");
        }
        result.layers = {in_file_units(map_, scale()),
                         {.name = "mask", .title = "Mask", .frame = frame, .look = Look::labels},
                         {.name = "threshold", .title = "Threshold", .unit = "dB", .frame = frame}};
        result.layer("mask").fill(mask);
        if (thresholds) {
            fill_levels(result.layer("threshold"), thresholds);
        }
        if (chain_) {
            const PlainFrame by_pulse{frame.x, chain_->raw_frame.y};
            result.layers.insert(result.layers.end(),
                                 {{.name = "raw", .title = "Raw", .unit = "dB", .frame = chain_->raw_frame},
                                  {.name = "range", .title = "Range", .unit = "dB", .frame = by_pulse},
                                  {.name = "mti", .title = "After MTI", .unit = "dB", .frame = by_pulse}});
        }
    }

    void list_targets(Result& result, const Progress& progress) {
        const Layer& mask = result.layer("mask");
        const std::size_t count = mask.statistics.count - mask.statistics.zeros;
        result.metrics = {count_metric("detected_cells", "Cells detected", count)};
        result.add_notes(staged_.input().array.notes);
        if (count > most_grouped_cells) {
            result.notes.emplace_back(
                fmt::format("over {} cells are detected, so there is no list of targets; lower pfa",
                            format_count(most_grouped_cells)));
            return;
        }
        Detector& detector = detector_in_use();
        const DetectionSet set(detector.detections(*mask.raster, count), facts_.shape, request_.stencil.wraps);
        const std::string grouping = settings_.optional_text("grouping").value_or(chain_ ? "peaks" : "touching");
        result.parameters["grouping"] = grouping;
        std::vector<Target> targets = group_targets(
            set, {settings_.integer("join"), grouping == "peaks", chain_ ? chain_->row_scales : std::vector<float>()},
            *map_.raster, detector, design_noise_meter(request_), progress);
        for (Target& target : targets) {
            target.power_db += scale().decibels();
        }
        if (std::ranges::any_of(targets, [&](const Target& one) {
                return one.cells > 1000 && 4 * one.extent.rows > facts_.shape.rows &&
                       4 * one.extent.columns > facts_.shape.columns;
            })) {
            result.add_note({"one target spans much of the map, as side lobes do where there is no noise",
                             grouping == "peaks" ? Remedy() : Remedy{{"grouping", "peaks"}}});
        }
        std::optional<Truth> truth;
        if (const auto& planted = staged_.input().truth) {
            truth = {*planted, chain_ ? Pixel{facts_.spacing.row + 1, 2 * facts_.spacing.column} : Pixel{}};
        }
        report_targets(result, request_, set, targets, truth);
    }

    void describe(Result& result, std::size_t peak_bytes) const {
        const Cube& cube = staged_.input();
        const auto [guard, reach, spacing, wraps] = request_.stencil;
        const int channels = greater(cube.channels, cube.looks);
        result.input_summary =
            fmt::format(fmt::runtime(chain_ ? "{} pulses x {} samples{}" : "a map of {} x {}{}"), cube.pulses(),
                        cube.samples(), channels > 1 ? fmt::format(", {} channels", channels) : "");
        if (strips_) {
            result.notes.emplace_back("the map does not fit in memory at once, so it is worked on in strips");
        }
        result.image_summary = fmt::format("{} x {} cells", facts_.shape.rows, facts_.shape.columns);
        result.plan_summary = fmt::format(
            "{}, {} cells: {} x {} less {} x {}{}{}", settings_.text("detector"), request_.stencil.cells(),
            2 * reach.row + 1, 2 * reach.column + 1, 2 * guard.row + 1, 2 * guard.column + 1,
            request_.stencil.halo() != reach ? fmt::format(", spaced {} x {}", spacing.row, spacing.column) : "",
            request_.kind == Kind::os ? fmt::format(", rank {}", request_.rank) : "");
        result.metrics.insert(result.metrics.end(), {{"alpha", "Threshold factor", design_.whole.alpha,
                                                      fmt::format("{:.6g}", design_.whole.alpha)},
                                                     bytes_metric("peak_bytes", "Peak memory", peak_bytes)});
        for (const auto& [name, used] :
             {std::pair{"guard", guard}, {"reference", {reach.row - guard.row, reach.column - guard.column}}}) {
            const bool is_one_number = lesser(reach.row, reach.column) == 0 || used.row == used.column;
            result.parameters[name] = is_one_number ? Value(1.0 * greater(used.row, used.column)) : pair_value(used);
        }
        result.parameters["spacing"] = pair_value(spacing);
        result.parameters["row-edges"] = wraps ? "wrap" : "stop";
        if (request_.kind == Kind::os) {
            result.parameters["rank"] = 1.0 * request_.rank;
        }
        if (chain_) {
            result.parameters["mti"] =
                settings_.choices("mti").at(1 + facts_.shape.rows - chain_->doppler_window.size());
        }
    }

    StagedInput<Cube, Detector> staged_;
    std::unique_ptr<Detector> strips_; ///< in place of the staged one, where the input does not fit it
    Progress* progress_ = nullptr;     ///< of the call under way
    Layer map_;                        ///< in working units
    std::optional<RadarCheck> radar_check_;

    // Of the latest run.
    Settings settings_{{}, {}};
    std::optional<ChainPlan> chain_;
    MapFacts facts_;
    Request request_{};
    Design design_{};
};

} // namespace

std::unique_ptr<Engine> make_engine(Factory<Detector> make_detector) {
    return std::make_unique<CfarEngine>(std::move(make_detector));
}

} // namespace phasor::cfar
