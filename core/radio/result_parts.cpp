#include "core/radio/result_parts.hpp"

#include <fmt/format.h>

namespace phasor::radio {
namespace {

Metric count_metric(std::string name, std::string label, std::uint64_t count) {
    return {std::move(name), std::move(label), static_cast<double>(count), format_count(count)};
}

} // namespace

std::string summarise(const Visibilities& visibilities) {
    const std::string low = format_quantity(visibilities.lowest_frequency(), Dimension::frequency);
    const std::string high = format_quantity(visibilities.highest_frequency(), Dimension::frequency);
    std::vector<std::string> parts{visibilities.info.telescope, visibilities.info.object,
                                   format_count(visibilities.usable_samples()) + " samples",
                                   low == high ? low : low + " to " + high};
    std::erase(parts, "");
    return fmt::to_string(fmt::join(parts, ", "));
}

std::vector<Layer> empty_layers(const Visibilities& visibilities, const Plan& plan, const Coverage& coverage) {
    const ObservationInfo& info = visibilities.info;
    const Pixel centre = plan.image.reference;
    Layer dirty{
        .name = "dirty",
        .title = "Dirty image",
        .unit = "Jy/beam",
        .frame = SkyFrame{info.phase_centre, {1.0 * centre.column, 1.0 * centre.row}, plan.image.step_m, info.system}};
    if (plan.facets.size() > 1 && !plan.resampler) { // on a working lattice, they are not rectangles of the image
        for (const Facet& facet : plan.facets) {
            dirty.outlines.push_back(facet.region);
        }
    }
    const double low = visibilities.lowest_frequency();
    const double high = visibilities.highest_frequency();
    dirty.header = {{"OBJECT", info.object, ""},
                    {"TELESCOP", info.telescope, ""},
                    {"RESTFRQ", (low + high) / 2, "[Hz] middle of the band"},
                    {"NVIS", static_cast<double>(coverage.used), "samples imaged"},
                    {"SUMWT", coverage.weight_sum, "sum of the imaging weights"}};
    if (info.start_mjd) {
        dirty.header.push_back({"MJD-OBS", *info.start_mjd, "[d] first sample"});
    }
    Layer psf = dirty;
    psf.name = "psf";
    psf.title = "PSF";
    return {std::move(dirty), std::move(psf)};
}

std::vector<Metric> run_metrics(const Layer& dirty, const Coverage& coverage, const MemoryUse& memory) {
    const double peak = dirty.statistics.maximum;
    const double rms = dirty.statistics.rms();
    std::vector<Metric> metrics{{"peak", "Peak", peak, fmt::format("{:.5g} {}", peak, dirty.unit)},
                                {"rms", "RMS", rms, fmt::format("{:.4g} {}", rms, dirty.unit)}};
    if (const double ratio = peak / rms; ratio > 0) {
        metrics.push_back({"dynamic_range", "Dynamic range", ratio,
                           fmt::format("{:.1f} ({:.1f} dB)", ratio, 10 * std::log10(ratio)), true});
    }
    metrics.push_back(count_metric("samples", "Samples imaged", coverage.used));
    if (coverage.too_long > 0) {
        metrics.push_back(count_metric("samples_too_long", "Left out, too long", coverage.too_long));
    }
    metrics.insert(metrics.end(),
                   {{"w_max", "Largest w", coverage.w_max, format_quantity(coverage.w_max, Dimension::none) + " λ"},
                    bytes_metric("kernel_bytes", "Kernel memory", memory.kernels),
                    bytes_metric("grid_bytes", "Grid memory", memory.grids),
                    bytes_metric("peak_bytes", "Peak memory", memory.peak)});
    return metrics;
}

void add_error(Result& result, double error, int pixels) {
    result.headline = "error " + format_quantity(error, Dimension::none, 2);
    result.metrics.insert(result.metrics.begin(),
                          {{"error", "Error", error, format_quantity(error, Dimension::none, 2)},
                           count_metric("checked_pixels", "Pixels checked", pixels)});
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
        layer.header.insert(layer.header.end(), {{"BMAJ", beam.major / degree, "[deg] fitted to the PSF"},
                                                 {"BMIN", beam.minor / degree, "[deg]"},
                                                 {"BPA", beam.position_angle / degree, "[deg]"}});
    }
}

} // namespace phasor::radio
