#include "core/sar/analysis/target_view.hpp"

#include "core/base/decibels.hpp"
#include "core/device/cpu.hpp"
#include "core/image/contours.hpp"
#include "core/image/device_raster.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace phasor::sar {
namespace {

Series ideal_cut(const IdealResponse& ideal, const std::vector<double>& distances) {
    constexpr int steps = 64; // over half the band
    std::vector<double> weights(steps);
    for (int step = 0; step < steps; ++step) {
        weights[step] = ideal.window((step + 0.5) / (2 * steps)) / steps;
    }
    Series series{.style = Series::Style::dashed, .x = distances};
    for (const double distance : distances) {
        double amplitude = 0;
        for (int step = 0; step < steps; ++step) {
            amplitude +=
                weights[step] * unit_phasor<double>((step + 0.5) / (2 * steps) * ideal.bandwidth * distance).re;
        }
        series.y.push_back(20 * std::log10(std::abs(amplitude)));
    }
    return series;
}

Chart cut_chart(std::string_view name, const std::optional<LobeFigures>& figures,
                const std::optional<IdealResponse>& ideal, const PlainAxis& axis) {
    Chart chart{.title = fmt::format("{}: not measured", name),
                .x_label = axis.unit,
                .y_label = "dB",
                .y_range = Range{-60, 2}};
    if (!figures) {
        return chart;
    }
    const double step = std::abs(axis.step);
    chart.title = fmt::format("{}: PSLR {:.2f}, ISLR {:.2f} dB", name, figures->pslr_db, figures->islr_db);
    chart.x_label = fmt::format("offset ({0}); width {1:.3g} {0}", axis.unit, figures->width * step);
    chart.shaded = {figures->main_lobe.low * step, figures->main_lobe.high * step};
    chart.series = {{"measured", Series::Style::ghosted, figures->distances, figures->levels_db},
                    ideal_cut(ideal.value_or(IdealResponse{{}, 0.886 / figures->width}), figures->distances)};
    chart.series.back().name = ideal ? "theory" : "sinc";
    for (Series& series : chart.series) {
        std::ranges::transform(series.x, series.x.begin(), [&](double pixels) { return pixels * step; });
    }
    return chart;
}

Layer oversampled_chip(const TargetResponse& target, const PlainFrame& frame) {
    constexpr int half = 48;
    constexpr Shape shape{2 * half + 1, 2 * half + 1};
    const auto step_for = [](const std::optional<LobeFigures>& figures, int side) {
        return lesser(figures ? 6 * figures->main_lobe.high : 8.0, side / 2.0 - 1) / half;
    };
    const double row_step = step_for(target.azimuth, target.chip->shape().rows);
    const double column_step = step_for(target.range, target.chip->shape().columns);
    std::vector<float> levels(shape.size());
    parallel_for(shape.size(), [&](std::size_t index) {
        const Pixel place = shape.pixel(index);
        const double power =
            target.chip->power(target.row - target.chip_corner.row + (place.row - half) * row_step,
                               target.column - target.chip_corner.column + (place.column - half) * column_step);
        levels[index] = static_cast<float>(greater(decibels(power) - target.power_db, -50.0));
    });
    const auto around_peak = [](const char* name, const PlainAxis& axis, double step) {
        return PlainAxis{name, axis.unit, -half * step * axis.step, step * axis.step};
    };
    Layer chip{
        .name = "chip",
        .title = fmt::format("Target at row {:.2f}, column {:.2f}", target.row, target.column),
        .unit = "dB",
        .frame = PlainFrame{around_peak("Range", frame.x, column_step), around_peak("Azimuth", frame.y, row_step)},
        .overlay = std::make_shared<const Overlay>(Overlay{.contours = contours(levels, shape, {-3, -20, -30})})};
    chip.fill(make_raster(Buffer<float, Cpu>::copy_of(levels), shape, Reading::largest));
    return chip;
}

} // namespace

Inspection view_target(const TargetResponse& target, const Layer& image, const ImageOrigin& origin) {
    const auto& frame = std::get<PlainFrame>(image.frame);
    return {.subject = Pick{frame, {target.column, target.row}},
            .detail = target.chip && target.power_db > silence_db ? std::optional(oversampled_chip(target, frame))
                                                                  : std::nullopt,
            .charts = {cut_chart("Range", target.range, origin.range, frame.x),
                       cut_chart("Azimuth", target.azimuth, origin.azimuth, frame.y)}};
}

} // namespace phasor::sar
