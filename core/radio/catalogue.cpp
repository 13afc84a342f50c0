#include "core/radio/catalogue.hpp"

#include "core/base/units.hpp"
#include "core/formats/region_file.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace phasor::radio {
namespace {

/// A true point source in the image, and the one found there.
struct Match {
    Source truth;
    ImagePoint place;
    std::optional<std::size_t> found;
};

std::vector<Match> match_truth(const SkyModel& truth, const std::vector<FoundSource>& sources, const Layer& layer,
                               const Beam& beam) {
    const auto& frame = std::get<SkyFrame>(layer.frame);
    std::multimap<double, std::size_t> unclaimed; // by row
    for (std::size_t index = 0; index < sources.size(); ++index) {
        unclaimed.emplace(sources[index].fit.centre.y, index);
    }
    SkyModel by_flux = truth;
    std::ranges::stable_sort(by_flux, std::greater(), &Source::flux);

    std::vector<Match> matches;
    const double reach = greater(beam.major / frame.cell, 1.0);
    for (const Source& source : by_flux) {
        const ImagePoint place{frame.reference.x - source.l / frame.cell, frame.reference.y + source.m / frame.cell};
        const Shape shape = layer.raster->shape();
        if (source.major > 0 || place.x < 1 || place.y < 1 || place.x > shape.columns - 2 || place.y > shape.rows - 2) {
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

/// The image's pixels are square, so the sky between them is not: this is along the tangent plane.
double position_error(const Match& match, const FoundSource& source, double cell) {
    return std::hypot(source.fit.centre.x - match.place.x, source.fit.centre.y - match.place.y) * cell;
}

void report_truth(Result& result, const std::vector<Match>& matches, const std::vector<FoundSource>& sources,
                  double cell) {
    constexpr int rings = 6;
    const auto distance = [](const Match& match) { return std::asin(std::hypot(match.truth.l, match.truth.m)); };
    const double furthest = greater(distance(std::ranges::max(matches, {}, distance)), cell);
    const double unit = furthest > 0.2 * degree ? degree : arcsecond;
    const std::string along = unit == degree ? "from the phase centre (deg)" : "from the phase centre (arcsec)";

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

Table table_of(const std::vector<FoundSource>& sources, const std::vector<Match>& matches, const SkyFrame& frame) {
    const auto decimals = [](double step) { return clamped(static_cast<int>(std::ceil(-std::log10(step))), 0, 12); };
    const int fine = decimals(frame.cell / arcsecond / 20);
    const int exact = decimals(frame.cell / degree / 20);
    const int flux = decimals(sources.empty() ? 1 : sources.back().flux / 300);
    Table table{.name = "sources",
                .caption = "Gaussian fits. Widths are full at half maximum, with the beam in them; the angle is from "
                           "north through east. A point has the beam's shape.",
                .frame = frame,
                .columns = {{"row", "Row"},
                            {"column", "Column"},
                            {"ra_deg", "RA\ndeg", exact},
                            {"dec_deg", "Dec\ndeg", exact},
                            {"flux_jy", "Flux\nJy", flux},
                            {"peak_jy_per_beam", "Peak\nJy/beam", flux},
                            {"snr", "SNR", 1},
                            {"major_arcsec", "Major\narcsec", fine},
                            {"minor_arcsec", "Minor\narcsec", fine},
                            {"angle_deg", "Angle\ndeg", 0},
                            {"shape", "Shape"}}};
    for (const FoundSource& source : sources) {
        const SkyPosition position = frame.to_sky(source.fit.centre).value_or(SkyPosition{NAN, NAN});
        const Beam widths = source.fit.shape.widths(frame.cell).value_or(Beam{});
        table.rows.push_back({source.fit.centre.y, source.fit.centre.x,
                              std::fmod(position.right_ascension / degree + 720, 360), position.declination / degree,
                              source.flux, source.fit.peak, source.fit.peak / source.noise, widths.major / arcsecond,
                              widths.minor / arcsecond, widths.position_angle / degree,
                              source.is_resolved ? "resolved" : "point"});
    }
    if (!matches.empty()) {
        table.columns.insert(table.columns.end(), {{"true_flux_jy", "True flux\nJy", flux},
                                                   {"position_error_arcsec", "Off by\narcsec", fine + 1}});
        for (std::vector<Value>& row : table.rows) {
            row.resize(table.columns.size(), NAN);
        }
        for (const Match& match : matches) {
            if (match.found) {
                table.rows[*match.found].end()[-2] = match.truth.flux;
                table.rows[*match.found].back() = position_error(match, sources[*match.found], frame.cell) / arcsecond;
            }
        }
    }
    return table;
}

} // namespace

std::vector<Segment> ellipse(ImagePoint centre, const Beam& widths, double cell) {
    constexpr int pieces = 32;
    const auto point = [&](int index) {
        const Complex<double> turn = unit_phasor<double>(1.0 * index / pieces);
        const Complex<double> offset = Complex<double>{turn.re * widths.major, turn.im * widths.minor} *
                                       unit_phasor<double>(0.25 + widths.position_angle / (2 * pi)) * (0.5 / cell);
        return ImagePoint{centre.x + offset.re, centre.y + offset.im};
    };
    std::vector<Segment> outline(pieces);
    for (int index = 0; index < pieces; ++index) {
        outline[index] = {point(index), point(index + 1)};
    }
    return outline;
}

void report_sources(Result& result, Layer& layer, const std::vector<FoundSource>& sources, const Beam& beam,
                    const std::optional<SkyModel>& truth) {
    constexpr std::size_t most_outlines = 300;
    const auto& frame = std::get<SkyFrame>(layer.frame);
    const std::vector<Match> matches = truth ? match_truth(*truth, sources, layer, beam) : std::vector<Match>();
    Overlay overlay = layer.overlay ? *layer.overlay : Overlay();
    overlay.markers = {{"found"}, {"missed", Markers::Tone::absent}};
    for (const FoundSource& source : sources) {
        overlay.markers.front().points.push_back(source.fit.centre);
        if (const auto widths = source.fit.shape.widths(frame.cell);
            widths && source.is_resolved && &source < sources.data() + lesser(most_outlines, sources.size())) {
            std::ranges::copy(ellipse(source.fit.centre, *widths, frame.cell), std::back_inserter(overlay.contours));
        }
    }
    for (const Match& match : matches) {
        if (!match.found) {
            overlay.markers.back().points.push_back(match.place);
        }
    }
    layer.overlay = std::make_shared<const Overlay>(std::move(overlay));

    result.table = std::make_shared<const Table>(table_of(sources, matches, frame));
    result.writers[".reg"] = [table = result.table](const std::filesystem::path& path) { write_regions(path, *table); };
    result.metrics.push_back(count_metric("source_count", "Sources found", sources.size()));
    result.metrics.back().more_is_better = true;
    if (sources.size() == most_sources) {
        result.notes.push_back(fmt::format("only the {} brightest sources are listed", format_count(most_sources)));
    }
    if (!matches.empty()) {
        report_truth(result, matches, sources, frame.cell);
    }
}

} // namespace phasor::radio
