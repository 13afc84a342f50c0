#include "core/radio/engine/result_parts.hpp"

#include "core/base/decibels.hpp"
#include "core/radio/engine/catalogue.hpp"
#include "core/radio/engine/sky_header.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace phasor::radio {
namespace {

std::string summarise(const Visibilities& visibilities) {
    const std::string low = format_quantity(visibilities.lowest_frequency(), Dimension::frequency);
    const std::string high = format_quantity(visibilities.highest_frequency(), Dimension::frequency);
    std::vector<std::string> parts{visibilities.info.telescope, visibilities.info.object,
                                   format_count(visibilities.usable_samples()) + " samples",
                                   low == high ? low : low + " to " + high};
    std::erase(parts, "");
    return fmt::to_string(fmt::join(parts, ", "));
}

std::string method_of(const Settings& settings, const Plan& plan) {
    return settings.choices("method").at(static_cast<std::size_t>(plan.method));
}

} // namespace

Layer sky_layer(const Settings& settings, const Visibilities& visibilities, const Job& job) {
    const ObservationInfo& info = visibilities.info;
    const Lattice& lattice = job.request.image;
    const ImagePoint phase_centre{lattice.reference.column - lattice.reference_l / lattice.step_l,
                                  lattice.reference.row - lattice.reference_m / lattice.step_m};
    Layer layer{.unit = "Jy/beam", .frame = SkyFrame{info.phase_centre, phase_centre, lattice.step_m, info.system}};
    // Chosen automatically, facets are no concern of the user's; on a working lattice, they are not rectangles.
    if (job.plan.facets.size() > 1 && !job.plan.resampler && job.request.method != Method::automatic) {
        std::ranges::transform(job.plan.facets, std::back_inserter(layer.outlines), &Facet::region);
    }
    layer.header = sky_header(visibilities, job);
    layer.header.insert(layer.header.end(), {{"NVIS", static_cast<double>(job.coverage.used), "samples imaged"},
                                             {"SUMWT", job.coverage.weight_sum, "sum of the imaging weights"},
                                             {"METHOD", method_of(settings, job.plan)},
                                             {"WEIGHTNG", settings.text("weighting")}});
    if (job.rule.scheme == Weighting::briggs) {
        layer.header.push_back({"ROBUST", job.rule.robust});
    }
    return layer;
}

void describe_job(Result& result, const Settings& settings, const Visibilities& visibilities, const Job& job) {
    const Plan& plan = job.plan;
    const auto [rows, columns] = plan.image.shape;
    result.input_summary = summarise(visibilities);
    result.image_summary =
        fmt::format("{} x {} pixels of {}, {} weighting", rows, columns,
                    format_quantity(plan.image.step_m, Dimension::angle), settings.text("weighting"));
    result.plan_summary = describe(plan);

    result.add_notes(visibilities.info.notes);
    for (const Note& note : visibilities.info.advice) {
        result.add_note(note);
    }
    if (visibilities.impossible_rows() > 0) {
        result.add_notes({fmt::format("left out: {} rows whose uvw is not finite, or is over 10 million km",
                                      visibilities.impossible_rows())});
    }
    set_metric(result, count_metric("samples", "Samples imaged", job.coverage.used));
    if (job.coverage.too_long > 0) {
        result.add_notes({"left out: " + too_long_note(job, visibilities)});
        set_metric(result, count_metric("samples_too_long", "Left out, too long", job.coverage.too_long));
    }
    set_metric(result,
               {"w_max", "Largest w", job.coverage.w_max, format_quantity(job.coverage.w_max, Dimension::none) + " λ"});

    result.parameters = {{"size", rows == columns ? Value(1.0 * rows) : fmt::format("{},{}", rows, columns)},
                         {"cell", plan.image.step_m},
                         {"method", method_of(settings, plan)},
                         {"facets", static_cast<double>(plan.facets.size())},
                         {"w-planes", 1.0 * plan.w_planes()},
                         {"precision", plan.double_precision ? "double" : "single"},
                         {"backend", result.backend}};
}

void set_metric(Result& result, Metric metric) {
    const auto same = std::ranges::find(result.metrics, metric.name, &Metric::name);
    (same != result.metrics.end() ? *same : result.metrics.emplace_back()) = std::move(metric);
}

void set_levels(Result& result, const Layer& image, const Layer& background) {
    const double peak = image.statistics.maximum;
    const double rms = background.statistics.rms();
    set_metric(result, {"peak", "Peak", peak, fmt::format("{:.5g} {}", peak, image.unit)});
    set_metric(result, {"rms", background.name == "residual" ? "Residual RMS" : "RMS", rms,
                        fmt::format("{:.4g} {}", rms, image.unit)});
    if (const double ratio = peak / rms; ratio > 0) {
        set_metric(result, {"dynamic_range", "Dynamic range", ratio,
                            fmt::format("{:.1f} ({:.1f} dB)", ratio, decibels(ratio)), true});
    }
}

void describe_cleaning(Result& result, const Clean& clean) {
    double flux = 0;
    for (const Component& point : clean.model()) {
        flux += point.value;
    }
    set_metric(result, count_metric("major_cycles", "Major cycles", clean.steps().size() - 1));
    set_metric(result, count_metric("iterations", "Iterations", clean.steps().back().iterations));
    set_metric(result, {"model_flux", "Model flux", flux, format_quantity(flux, Dimension::flux)});

    Chart chart{.title = "Convergence",
                .x_label = "major cycle",
                .y_label = "Jy/beam",
                .series = {{"peak"}, {"RMS"}, {"noise"}},
                .y_is_logarithmic = true};
    for (const Clean::Step& step : clean.steps()) {
        for (auto series = chart.series.begin(); const double level : {step.peak, step.rms, step.noise}) {
            series->x.push_back(static_cast<double>(series->x.size()));
            (series++)->y.push_back(level);
        }
    }
    std::erase_if(result.charts, [&](const Chart& other) { return other.title == chart.title; });
    result.charts.insert(result.charts.begin(), std::move(chart));
}

void add_error(Result& result, const ErrorSums& sums) {
    const double error = sums.relative().value_or(0);
    result.headline = "error " + format_quantity(error, Dimension::none, 2);
    result.metrics.insert(result.metrics.begin(),
                          {{"error", "Error", error, format_quantity(error, Dimension::none, 2)},
                           count_metric("checked_pixels", "Pixels checked", sums.pixels)});
}

void add_beam(Result& result, const Beam& beam) {
    const auto angle = [](std::string name, std::string label, double value) {
        return Metric{std::move(name), std::move(label), value, format_quantity(value, Dimension::angle, 3)};
    };
    result.metrics.insert(result.metrics.end(), {angle("beam_major", "Beam, major", beam.major),
                                                 angle("beam_minor", "Beam, minor", beam.minor),
                                                 {"beam_angle", "Beam, angle", beam.position_angle,
                                                  fmt::format("{:.1f} deg", beam.position_angle / degree)}});
    for (Layer& layer : result.layers) {
        if (layer.unit == "Jy/beam" && !layer.planes) {
            add_beam(layer, beam);
        }
    }
}

void add_beam(Layer& layer, const Beam& beam) {
    layer.header.insert(layer.header.end(), {{"BMAJ", beam.major / degree, "[deg] fitted to the PSF"},
                                             {"BMIN", beam.minor / degree, "[deg]"},
                                             {"BPA", beam.position_angle / degree, "[deg]"}});
    if (layer.name == "restored") { // its outline, in a corner
        const double cell = pixel_width(layer.frame);
        const double inset = beam.major / cell + 0.02 * layer.raster->shape().columns;
        layer.overlay = std::make_shared<const Overlay>(Overlay{.contours = ellipse({inset, inset}, beam, cell)});
    }
}

} // namespace phasor::radio
