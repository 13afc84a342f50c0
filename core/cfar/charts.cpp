#include "core/cfar/charts.hpp"

#include "core/base/decibels.hpp"
#include "core/base/random.hpp"
#include "core/device/tiling.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace phasor::cfar {
namespace {

constexpr std::array names{"OS", "CA", "GO", "SO"};

/// Adds 1 to `hits` at each SNR for which a target is found among one window of noise.
void try_once(const Request& request, const Factor& factor, bool fluctuates, const std::vector<double>& snrs,
              Random random, std::vector<int>& hits) {
    const int half = request.stencil.cells() / 2;
    std::vector<float> line(2 * half + 1);
    for (float& cell : line) {
        for (int look = 0; look < request.looks; ++look) {
            cell -= std::log(static_cast<float>(random.uniform()));
        }
    }
    const Rule rule{request.kind, {.reach = {0, half}}, factor, nullptr, 0};
    const double threshold = thresholds_of<1>(TileCells{&line[half], 0}, rule)[0];
    std::vector<double> powers(snrs.size());
    for (int look = 0; look < request.looks; ++look) {
        const Complex<float> noise = random.normal_pair();
        const Complex<float> target = fluctuates ? random.normal_pair() : Complex<float>{1, 1};
        for (std::size_t index = 0; index < snrs.size(); ++index) {
            Complex<float> cell = target * static_cast<float>(std::sqrt(snrs[index]));
            cell += noise;
            powers[index] += cell.norm() / 2;
        }
    }
    for (std::size_t index = 0; index < snrs.size(); ++index) {
        atomic_add(hits[index], powers[index] > threshold ? 1 : 0);
    }
}

} // namespace

Chart cut_chart(const Layer& map, Pixel centre, const std::vector<Design>& designs, Detector& detector,
                InputScale scale) {
    const Stencil& stencil = designs.front().stencil;
    const bool in_range = stencil.reach.column > 0;
    const auto& frame = std::get<PlainFrame>(map.frame);
    const PlainAxis& axis = in_range ? frame.x : frame.y;
    const int middle = in_range ? centre.column : centre.row;
    const int length = in_range ? map.raster->shape().columns : map.raster->shape().rows;
    const int reach = clamped(3 * (in_range ? stencil.halo().column : stencil.halo().row), 60, 400);

    std::vector<Pixel> cells;
    std::vector<double> places;
    for (int cell = greater(middle - reach, 0); cell < lesser(middle + reach + 1, length); ++cell) {
        cells.push_back(in_range ? Pixel{centre.row, cell} : Pixel{cell, centre.column});
        places.push_back(axis.at(cell));
    }
    Chart chart{.title = in_range ? fmt::format("Cut along row {}", centre.row)
                                  : fmt::format("Cut along column {}", centre.column),
                .x_label = fmt::format("{} ({})", axis.name, axis.unit),
                .y_label = "dB",
                .series = {{"map", Series::Style::line, places, map.raster->values_at(cells)}}};
    for (const Design& design : designs) {
        std::vector<double> levels = detector.thresholds_at(design, cells);
        std::ranges::transform(levels, levels.begin(),
                               [&](double power) { return decibels(power) + scale.decibels(); });
        chart.series.push_back({names.at(static_cast<std::size_t>(design.kind)),
                                designs.size() == 1 ? Series::Style::ghosted : Series::Style::line, places,
                                std::move(levels)});
    }
    Range seen{HUGE_VAL, -HUGE_VAL};
    for (const Series& series : chart.series) {
        for (const double level : series.y) {
            seen.high = std::isfinite(level) ? greater(seen.high, level) : seen.high;
            seen.low = std::isfinite(level) && &series != &chart.series.front() ? lesser(seen.low, level) : seen.low;
        }
    }
    if (seen.low <= seen.high) { // the noise's nulls reach down without end
        chart.y_range = {seen.low - 25, seen.high + 3};
    }
    return chart;
}

Chart detection_chart(const Request& request, const Factor& factor, bool fluctuates, int trials,
                      const Progress& progress) {
    const double lowest = 2 * std::round(-decibels(request.looks) / 3) - 4;
    std::vector<double> levels;
    std::vector<double> snrs;
    for (int step = 0; step <= (fluctuates && request.looks == 1 ? 36 : 24); ++step) {
        snrs.push_back(power_at(levels.emplace_back(lowest + step)));
    }
    std::vector<int> hits(snrs.size());
    parallel_for(trials, [&](std::size_t trial) {
        try_once(request, factor, fluctuates, snrs, Random(7, trial), hits);
        progress.throw_if_cancelled();
    });
    Series measured{fmt::format("{} trials", trials), Series::Style::points, levels};
    std::ranges::transform(hits, std::back_inserter(measured.y), [&](int count) { return 1.0 * count / trials; });
    return {.title = fmt::format("Pd of a {} target", fluctuates ? "fluctuating" : "steady"),
            .x_label = "SNR per channel (dB)",
            .y_label = "Pd",
            .series = {measured,
                       {"theory", Series::Style::ghosted, levels,
                        NoiseLaw(request.estimator(), request.pfa).detection(factor.alpha, snrs, fluctuates)}},
            .y_range = Range{-0.04, 1.04}};
}

} // namespace phasor::cfar
