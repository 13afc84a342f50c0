#include "core/radio/engine/truth_score.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace phasor::radio {
namespace {

bool is_drowned(const Source& point, const SkyModel& extended, const Beam& beam) {
    double level = 0;
    for (const Source& other : extended) {
        const double squared_width = other.major * other.major + beam.major * beam.major;
        const double squared_distance = std::pow(point.l - other.l, 2) + std::pow(point.m - other.m, 2);
        // Twice as wide as it is, since a fit takes in its surroundings.
        level += std::abs(other.flux) * beam.major * beam.major / squared_width *
                 std::exp2(-squared_distance / squared_width);
    }
    return level > 0.02 * std::abs(point.flux);
}

} // namespace

SkyModel as_selected(SkyModel sky, double frequency, const Visibilities& visibilities,
                     const std::optional<Selection>& selection) {
    for (Source& source : sky) {
        double sum = 0;
        int count = 0;
        for (std::size_t entry = 0; source.spectral_index != 0 && entry < visibilities.inverse_wavelengths().size();
             ++entry) {
            if (!selection || selection->frequencies[entry] != 0) {
                sum += std::pow(visibilities.inverse_wavelengths()[entry] * speed_of_light / frequency,
                                source.spectral_index);
                ++count;
            }
        }
        source.flux *= count > 0 ? sum / count : 1;
    }
    return sky;
}

std::vector<Match> match_truth(const SkyModel& truth, const std::vector<FoundSource>& sources, const Layer& layer,
                               const Beam& beam) {
    const auto& frame = std::get<SkyFrame>(layer.frame);
    std::multimap<double, std::size_t> unclaimed; // by row
    for (std::size_t index = 0; index < sources.size(); ++index) {
        unclaimed.emplace(sources[index].fit.centre.y, index);
    }
    SkyModel by_flux = truth;
    std::ranges::sort(by_flux, std::greater(), &Source::flux);

    SkyModel extended = truth;
    std::erase_if(extended, [](const Source& source) { return source.major == 0; });
    std::vector<Match> matches;
    const double reach = greater(beam.major / frame.cell, 1.0);
    for (const Source& source : by_flux) {
        const ImagePoint place{frame.reference.x - source.l / frame.cell, frame.reference.y + source.m / frame.cell};
        const Shape shape = layer.raster->shape();
        if (source.major > 0 || is_drowned(source, extended, beam) || place.x < 1 || place.y < 1 ||
            place.x > shape.columns - 2 || place.y > shape.rows - 2) {
            continue;
        }
        const auto distance = [&](const auto& entry) {
            return std::hypot(sources[entry.second].fit.centre.x - place.x, entry.first - place.y);
        };
        const auto end = unclaimed.upper_bound(place.y + reach);
        const auto nearest = std::ranges::min_element(unclaimed.lower_bound(place.y - reach), end, {}, distance);
        matches.push_back({source, place, {}});
        if (nearest != end && distance(*nearest) < reach) {
            matches.back().found = unclaimed.extract(nearest).mapped();
        }
    }
    return matches;
}

double position_error(const Match& match, const FoundSource& source, double cell) {
    return std::hypot(source.fit.centre.x - match.place.x, source.fit.centre.y - match.place.y) * cell;
}

void report_truth(Result& result, const std::vector<Match>& matches, const std::vector<FoundSource>& sources,
                  double cell) {
    constexpr int rings = 6;
    if (matches.empty()) {
        return;
    }
    const auto distance = [](const Match& match) { return std::asin(std::hypot(match.truth.l, match.truth.m)); };
    const double furthest = greater(distance(std::ranges::max(matches, {}, distance)), cell);
    const double unit = furthest > 0.2 * degree ? degree : arcsecond;
    const std::string along = unit == degree ? "radius (deg)" : "radius (arcsec)";

    Series fluxes{"sources", Series::Style::points};
    Series positions = fluxes;
    std::array<std::pair<int, int>, rings> found_of_all{};
    for (const Match& match : matches) {
        auto& [found, all] = found_of_all.at(lesser(static_cast<int>(distance(match) / furthest * rings), rings - 1));
        ++all;
        if (match.found) {
            ++found;
            fluxes.x.push_back(distance(match) / unit);
            fluxes.y.push_back(100 * (sources[*match.found].flux / match.truth.flux - 1));
            positions.y.push_back(position_error(match, sources[*match.found], cell) / cell);
        }
    }
    positions.x = fluxes.x;
    Series complete{"rings", Series::Style::points};
    for (int ring = 0; const auto& [found, all] : found_of_all) {
        complete.x.push_back((ring++ + 0.5) / rings * furthest / unit);
        complete.y.push_back(all > 0 ? 100.0 * found / all : NAN);
    }
    const double share = static_cast<double>(fluxes.x.size()) / static_cast<double>(matches.size());
    result.metrics.push_back(
        {"completeness", "Completeness", share, fmt::format("{:.1f}% of {}", 100 * share, matches.size()), true});
    if (share > 0) {
        const double worst = std::abs(std::ranges::max(fluxes.y, {}, [](double error) { return std::abs(error); }));
        result.metrics.push_back({"worst_flux_error", "Worst flux error", worst / 100, fmt::format("{:.2f}%", worst)});
    }
    result.charts.insert(result.charts.end(), {{"Completeness", along, "%", {complete}, Range{-5, 105}},
                                               {"Flux error", along, "%", {fluxes}},
                                               {"Position error", along, "pixels", {positions}}});
}

} // namespace phasor::radio
