#include "core/radio/engine/catalogue.hpp"

#include "core/base/units.hpp"
#include "core/radio/sources/region_file.hpp"
#include "core/radio/sources/source_on_sky.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace phasor::radio {
namespace {

std::string name_of(FoundSource::Kind kind) {
    switch (kind) {
    case FoundSource::Kind::point: return "point";
    case FoundSource::Kind::resolved: return "resolved";
    default: return "extended";
    }
}

Table table_of(const std::vector<FoundSource>& sources, const GaussianShape& beam, const std::vector<Match>& matches,
               const SkyFrame& frame) {
    const auto decimals = [](double step) { return clamped(static_cast<int>(std::ceil(-std::log10(step))), 0, 12); };
    const int fine = decimals(frame.cell / arcsecond / 20);
    const int exact = decimals(frame.cell / degree / 20);
    const int flux = decimals(sources.empty() ? 1 : std::abs(sources.back().flux) / 300);
    Table table{.name = "sources",
                .caption =
                    "Gaussian fits, or for extended sources the sum and moments of their pixels. Widths are full "
                    "at half maximum, with the beam in them. The angle is from north through east.",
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
                            {"shape", "Shape"},
                            {"flux_error_jy", "± Flux\nJy", flux + 1},
                            {"peak_error_jy_per_beam", "± Peak\nJy/beam", flux + 1},
                            {"ra_error_arcsec", "± RA\narcsec", fine + 1},
                            {"dec_error_arcsec", "± Dec\narcsec", fine + 1},
                            {"major_error_arcsec", "± Major\narcsec", fine + 1},
                            {"minor_error_arcsec", "± Minor\narcsec", fine + 1},
                            {"angle_error_deg", "± Angle\ndeg", 1}}};
    for (const FoundSource& source : sources) {
        const auto [position, widths, errors] = on_the_sky(source, beam, frame);
        table.rows.push_back(
            {source.fit.centre.y, source.fit.centre.x, std::fmod(position.right_ascension / degree + 720, 360),
             position.declination / degree, source.flux, source.fit.peak, std::abs(source.fit.peak) / source.noise,
             widths.major / arcsecond, widths.minor / arcsecond, widths.position_angle / degree, name_of(source.kind),
             errors.flux, errors.peak, errors.east / arcsecond, errors.north / arcsecond,
             errors.widths.major / arcsecond, errors.widths.minor / arcsecond, errors.widths.position_angle / degree});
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

void report_sources(Result& result, Layer& layer, const std::vector<FoundSource>& sources, const GaussianShape& beam,
                    const std::vector<Match>& matches) {
    constexpr std::size_t most_outlines = 300;
    const auto& frame = std::get<SkyFrame>(layer.frame);
    Overlay overlay = layer.overlay ? *layer.overlay : Overlay();
    overlay.markers = {{"found"}, {"missed", Markers::Tone::absent}};
    for (const FoundSource& source : sources) {
        overlay.markers.front().points.push_back(source.fit.centre);
        if (const auto widths = source.fit.shape.widths(frame.cell);
            widths && source.kind != FoundSource::Kind::point &&
            &source < sources.data() + lesser(most_outlines, sources.size())) {
            std::ranges::copy(ellipse(source.fit.centre, *widths, frame.cell), std::back_inserter(overlay.contours));
        }
    }
    for (const Match& match : matches) {
        if (!match.found) {
            overlay.markers.back().points.push_back(match.place);
        }
    }
    layer.overlay = std::make_shared<const Overlay>(std::move(overlay));

    result.table = std::make_shared<const Table>(table_of(sources, beam, matches, frame));
    result.writers[".reg"] = [table = result.table](const std::filesystem::path& path) { write_regions(path, *table); };
    result.metrics.push_back(count_metric("source_count", "Sources found", sources.size()));
    result.metrics.back().more_is_better = true;
    if (sources.size() == most_sources) {
        result.notes.emplace_back(fmt::format("only the {} brightest sources are listed", format_count(most_sources)));
    }
}

} // namespace phasor::radio
